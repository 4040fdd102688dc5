#include "core/labels/boxes/box_table.h"

#include "core/labels/headings.h"
#include "core/labels/sheet_layout.h"

#include <QRegularExpression>

namespace pupil {
namespace {

enum class BoxCells { Corners, CornerAndSize, CentreAndSize };

class BoxColumns {
public:
    explicit BoxColumns(const LabelFileLayout& layout) : m_fileColumn(layout.fileColumn) {
        std::ranges::transform(layout.header, std::back_inserter(m_headings), plainName);
        using enum BoxCells;
        for (const auto& [cells, names] :
             {std::pair(Corners, "xmin ymin xmax ymax"), std::pair(Corners, "x1 y1 x2 y2"),
              std::pair(Corners, "left top right bottom"),
              std::pair(CentreAndSize, "xcenter|cx ycenter|cy width|w height|h"),
              std::pair(CornerAndSize, "bboxx bboxy bboxwidth|bboxw bboxheight|bboxh"),
              std::pair(CornerAndSize, "xmin|left|x ymin|top|y w|width h|height"),
              std::pair(CornerAndSize, "bbox")}) {
            QList<int> columns;
            for (const QString& name : QString(names).split(u' ')) {
                columns << find(name);
            }
            if (!columns.contains(-1)) {
                m_cells = cells;
                m_box = columns;
                break;
            }
        }
        m_label = find(
            "class|classname|label|labelname|category|categoryname|name|type|species|classid|categoryid");
        m_width = find("imagewidth|width");
        m_height = find("imageheight|height");
        m_crowd = find("iscrowd");
        m_split = find("split|set|subset");
    }

    [[nodiscard]] bool exist() const { return !m_box.isEmpty(); }

    [[nodiscard]] BoxRecord imageIn(const CsvRow& row) const {
        return {.image = withoutFormulaGuard(row.cells.value(m_fileColumn)),
                .size = {row.cells.value(m_width).toDouble(), row.cells.value(m_height).toDouble()},
                .split = row.cells.value(m_split)};
    }

    [[nodiscard]] std::optional<NamedBox> boxIn(const CsvRow& row) const {
        QStringList cells;
        for (const int column : m_box) {
            cells << row.cells.value(column);
        }
        static const QRegularExpression between(R"([\s,;\[\]()]+)");
        cells = cells.size() == 1 ? cells.first().split(between, Qt::SkipEmptyParts) : cells;
        if (std::ranges::all_of(cells,
                                [](const QString& cell) { return cell.isEmpty() || isNaWord(cell); })) {
            return {};
        }
        std::array<double, 4> numbers{};
        for (int i = 0; i < 4; ++i) {
            bool isNumber = false;
            numbers.at(i) = cells.value(i).replace(u',', u'.').toDouble(&isNumber);
            if (!isNumber || !std::isfinite(numbers.at(i))) {
                throw Error(
                    fill(tr("Row %1 has \"%2\" where a coordinate belongs."), row.number, cells.value(i)),
                    tr("Mend that row."), Error::Kind::Damaged);
            }
        }
        const QPointF first(numbers[0], numbers[1]);
        const QPointF second(numbers[2], numbers[3]);
        const QPointF corner = m_cells == BoxCells::CentreAndSize ? first - second / 2 : first;
        return NamedBox{.name = withoutFormulaGuard(row.cells.value(m_label)),
                        .area = {corner, m_cells == BoxCells::Corners ? second : corner + second},
                        .isCrowd = tickOf(row.cells.value(m_crowd)).value_or(false)};
    }

private:
    /// The first of those names that heads a column which has no other use.
    [[nodiscard]] int find(const QString& names) const {
        for (const QString& name : names.split(u'|')) {
            const auto column = static_cast<int>(m_headings.indexOf(name));
            if (column >= 0 && column != m_fileColumn && !m_box.contains(column)) {
                return column;
            }
        }
        return -1;
    }

    int m_fileColumn;
    QStringList m_headings;
    BoxCells m_cells = BoxCells::Corners;
    QList<int> m_box;
    int m_label = -1;
    int m_width = -1;
    int m_height = -1;
    int m_crowd = -1;
    int m_split = -1;
};

} // namespace

QList<BoxRecord> readBoxTable(const QString& path, const PathIndex& images, Job& job) {
    const LabelFileLayout layout = layOut(path, {}, images, job).first();
    const BoxColumns columns(layout);
    QList<BoxRecord> records;
    std::map<std::pair<int, QString>, qsizetype> positions;
    double farthest = 0;
    for (const CsvRow& row : columns.exist() ? layout.rows : QList<CsvRow>()) {
        job.yield();
        const BoxRecord image = columns.imageIn(row);
        const int id = images.find(image.image).id; // two spellings may name one image
        const auto [position, isNew] = positions.try_emplace({id, id < 0 ? image.image : ""}, records.size());
        if (isNew) {
            records << image;
        }
        if (const std::optional<NamedBox> box = columns.boxIn(row)) {
            records[position->second].boxes << *box;
            farthest = std::max({farthest, box->area.right(), box->area.bottom()});
        }
    }
    for (BoxRecord& record : records) {
        record.size = farthest <= 1.5 ? QSizeF(1, 1) : record.size;
    }
    return records;
}

} // namespace pupil
