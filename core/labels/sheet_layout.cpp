#include "core/labels/sheet_layout.h"

#include "core/labels/headings.h"
#include "core/labels/spaced_list.h"
#include "core/labels/tool_exports.h"
#include "core/tabular/cells.h"
#include "core/tabular/workbook.h"

#include <QFileInfo>

namespace pupil {
namespace {

constexpr qsizetype columnsSearched = 64;
constexpr qsizetype rowsTried = 1000;

/// What, beyond its matches, shows a column to hold file names.
enum class Sign { None, IdHeading, ImageHeading, Extensions };

struct NameColumn {
    QList<CsvRow> rows;
    int column = 0;
    qsizetype firstMatch = -1; ///< Among the rows.
    qsizetype header = -1;
    qsizetype named = 0; ///< Different images.
    qsizetype matches = 0;
    qsizetype even = 0; ///< Matching rows that are as wide as the first.
    Sign sign = Sign::None;
    bool areNumbers = true;

    [[nodiscard]] QStringList headings() const { return rows.value(header).cells; }
};

/// Above the first image there may be a title, the header, and rows whose files are absent.
qsizetype headerRow(const NameColumn& names) {
    static const QRegularExpression fileLike(R"(\d|[/\\]|\.\w{3,4}$)");
    const qsizetype width = names.rows[names.firstMatch].cells.size();
    qsizetype header = -1;
    for (qsizetype i = names.firstMatch - 1; i >= 0; --i) {
        const QStringList& cells = names.rows[i].cells;
        const QString own = cells.value(names.column);
        const bool namesOthers =
            width == 1 || cells.size() - cells.count(QString()) > (own.isEmpty() ? 0 : 1);
        if (namesOthers && fileHeadingOf(own) >= FileHeading::Id) {
            return i;
        }
        if (namesOthers && header < 0 && cells.size() >= width - 1 &&
            (!own.contains(fileLike) || own.startsWith(u"Unnamed: "))) {
            header = i;
        }
    }
    return header;
}

/// Whether any of a spread of the column's cells meets the condition, or at least that share of them.
bool someCells(const QList<CsvRow>& rows, int column, double share, const auto& condition) {
    double tried = 0;
    double met = 0;
    for (qsizetype i = 0; i < rows.size(); i += 1 + rows.size() / rowsTried) {
        ++tried;
        met += condition(rows[i].cells.value(column)) ? 1 : 0;
    }
    return met > 0 && met >= share * tried;
}

/// Images named 1.jpg, 2.jpg... are also "named" by a column of row numbers, so a sign counts for more.
bool isBetter(const NameColumn& a, const NameColumn& b) {
    if (a.sign != b.sign && 2 * std::min(a.named, b.named) >= std::max({a.named, b.named, qsizetype{1}})) {
        return a.sign > b.sign;
    }
    return std::tie(a.named, a.sign, a.even) > std::tie(b.named, b.sign, b.even);
}

/// Whether the sheet names its images in another column, be they at hand or not.
bool hasRival(const NameColumn& names) {
    const QStringList headings = names.headings();
    for (int column = 0; column < std::min(names.rows[names.firstMatch].cells.size(), columnsSearched);
         ++column) {
        const auto isFile = [](const QString& cell) {
            return endsLikeImage(cell) && !cell.startsWith(u"http");
        };
        const auto isUrl = [](const QString& cell) { return cell.startsWith(u"http"); };
        if (column != names.column && (someCells(names.rows, column, 0.4, isFile) ||
                                       (fileHeadingOf(headings.value(column)) == FileHeading::Image &&
                                        !someCells(names.rows, column, 0.4, isUrl)))) {
            return true;
        }
    }
    return false;
}

/// As row numbers, task ids and labels do where the images are 1.png, 2.png and so on.
bool matchesByChance(const NameColumn& names) {
    static const QRegularExpression identifies("(id|name|no|nr|num|number|code|key)$");
    if (names.sign >= Sign::ImageHeading) {
        return false;
    }
    const QStringList headings = names.headings();
    const QString heading = headings.value(names.column);
    const bool repeats = names.sign == Sign::None && 2 * names.named <= names.matches;
    if (!names.areNumbers) {
        return labelRankOf(heading) || (repeats && names.column > 0);
    }
    const bool leads = names.column == 0 || (names.column == 1 && names.header >= 0 &&
                                             fileHeadingOf(headings.first()) == FileHeading::Never);
    return repeats || (names.header >= 0 && fileHeadingOf(heading) == FileHeading::Never) ||
           (!leads && !plainName(heading).contains(identifies)) || isLabelStudioHeader(headings) ||
           hasRival(names);
}

/// Looks through the ways to cut a file into cells for the column that names the images.
class NameSearch {
public:
    NameSearch(QString chosen, const PathIndex& images, Job& job)
        : m_chosen(std::move(chosen)), m_images(images), m_job(job) {}

    void tryRows(const QList<CsvRow>& rows, qsizetype leastWidth = 1) {
        qsizetype width = 0;
        for (const CsvRow& row : rows) {
            width = std::max(width, row.cells.size());
        }
        const auto isPromising = [this](const QString& cell) {
            return endsLikeImage(cell) || m_images.find(cell).id != PathIndex::Match::none;
        };
        for (int column = 0; column < width; ++column) {
            const bool isSearched = column < columnsSearched || column == width - 1 ||
                                    fileHeadingOf(rows.first().cells.value(column)) == FileHeading::Image;
            if (isSearched && (column < 2 || someCells(rows, column, 0, isPromising))) {
                consider(weigh(rows, column, leastWidth));
            }
        }
    }

    void tryText(const QString& text) {
        bool isBroken = false;
        for (const char separator : csvSeparators) {
            try {
                tryRows(text.contains(QLatin1Char(separator)) ? parseCsv(text, separator) : QList<CsvRow>(),
                        2);
            } catch (const Error& error) {
                isBroken = true;
                m_fault =
                    m_fault.value_or(error); // quotes that make no sense with one separator may with another
            }
        }
        if (!isBroken && m_best.named == 0) {
            tryRows(parseSpacedList(text, m_images, m_job));
        }
    }

    [[nodiscard]] const NameColumn& best() const { return m_best; }
    [[nodiscard]] const std::optional<Error>& fault() const { return m_fault; }

private:
    [[nodiscard]] NameColumn weigh(const QList<CsvRow>& rows, int column, qsizetype leastWidth) const {
        NameColumn names{.rows = rows, .column = column};
        QSet<int> found;
        QSet<QString> ambiguous;
        for (qsizetype i = 0; i < rows.size(); ++i) {
            m_job.yield();
            const QStringList& cells = rows[i].cells;
            const QString cell =
                cells.size() < leastWidth ? QString() : withoutFormulaGuard(cells.value(column));
            const int id = m_images.find(cell).id;
            if (id == PathIndex::Match::none) {
                continue;
            }
            id == PathIndex::Match::several ? void(ambiguous << cell) : void(found << id);
            names.firstMatch = names.matches++ == 0 ? i : names.firstMatch;
            names.even += cells.size() == rows[names.firstMatch].cells.size() ? 1 : 0;
            const bool isNumber = anyNumberIn(cell).has_value();
            names.areNumbers = names.areNumbers && isNumber;
            names.sign = !isNumber && cell.contains(u'.') ? Sign::Extensions : names.sign;
        }
        names.named = found.size() + ambiguous.size();
        return names;
    }

    void consider(NameColumn names) {
        if (names.named == 0) {
            return;
        }
        names.header = headerRow(names);
        const QString heading = names.headings().value(names.column);
        if (const FileHeading kind = fileHeadingOf(heading); kind >= FileHeading::Id) {
            names.sign = std::max(names.sign, kind == FileHeading::Id ? Sign::IdHeading : Sign::ImageHeading);
        }
        if (!m_chosen.isEmpty()) {
            if (heading.compare(m_chosen, Qt::CaseInsensitive) != 0 && names.column + 1 != m_chosen.toInt()) {
                return;
            }
        } else if (matchesByChance(names)) {
            const QString name = heading.isEmpty() ? toText(names.column + 1) : heading;
            m_fault = m_fault.value_or(Error(
                fill(tr("No column of it clearly names the images: \"%1\" may match them by chance."), name),
                fill(tr("Check that it belongs to this folder. If that column does name them, say so "
                        "(--file-column \"%1\")."),
                     name),
                Error::Kind::Ambiguous));
            return;
        }
        if (isBetter(names, m_best)) {
            m_best = std::move(names);
        }
    }

    QString m_chosen;
    const PathIndex& m_images;
    Job& m_job;
    NameColumn m_best;
    std::optional<Error> m_fault;
};

LabelFileLayout layoutOf(const NameColumn& best) {
    LabelFileLayout layout{.hasHeader = best.header >= 0,
                           .fileColumn = best.column,
                           .namesAreNumbers = best.areNumbers,
                           .rows = best.rows.mid(best.header + 1)};
    const qsizetype width = best.rows[best.firstMatch].cells.size();
    if (layout.hasHeader) {
        const QStringList headings = best.headings();
        std::ranges::transform(headings, std::back_inserter(layout.header), withoutFormulaGuard);
        layout.header.resize(std::max<qsizetype>(headings.size(), best.column + 1));
        layout.rows.removeIf([&](const CsvRow& row) { return row.cells == headings; });
    } else {
        const auto isTitle = [&](const CsvRow& row) {
            return row.number < best.rows[best.firstMatch].number &&
                   row.cells.size() - row.cells.count(QString()) < 2;
        };
        layout.rows.erase(layout.rows.begin(), std::ranges::find_if_not(layout.rows, isTitle));
        // A list may begin with an image that has no label.
        const auto labelled =
            std::ranges::find_if(layout.rows, [](const CsvRow& row) { return row.cells.size() > 1; });
        for (qsizetype i = 1;
             i <= (width == 1 && labelled != layout.rows.end() ? labelled->cells.size() : width); ++i) {
            layout.header << toText(i);
        }
    }
    return layout;
}

Error namesNoImage(const QString& fileColumn) {
    if (!fileColumn.isEmpty()) {
        return {fill(tr("It has no column \"%1\" that names any of the images."), fileColumn),
                tr("Choose another column of file names, or let Pupil find it."), Error::Kind::Missing};
    }
    return {tr("No column of it names any of the images."),
            tr("It needs a column of file names and one of labels, separated by commas, semicolons, tabs, "
               "bars or spaces. Check that it belongs to this folder."),
            Error::Kind::Mismatch};
}

/// The best sheet, and those that add other images to it.
QList<LabelFileLayout> layOutWorkbook(const QString& path, const QString& fileColumn, const PathIndex& images,
                                      Job& job) {
    const QList<Worksheet> sheets = readWorkbook(path, job);
    QList<LabelFileLayout> layouts;
    std::optional<Error> fault;
    for (const Worksheet& sheet : sheets) {
        NameSearch search(fileColumn, images, job);
        search.tryRows(sheet.rows);
        fault = fault ? fault : search.fault();
        if (search.best().named > 0) {
            layouts.emplace_back(layoutOf(search.best())).sheet = sheets.size() > 1 ? sheet.name : QString();
        }
    }
    std::ranges::stable_partition(layouts, [](const LabelFileLayout& layout) {
        return std::ranges::any_of(layout.header,
                                   [](const QString& name) { return labelRankOf(name).has_value(); });
    });
    QList<LabelFileLayout> kept;
    QSet<int> seen;
    for (const LabelFileLayout& layout : std::as_const(layouts)) {
        QSet<int> own;
        for (const CsvRow& row : layout.rows) {
            own << images.find(row.cells.value(layout.fileColumn)).id;
        }
        own -= {PathIndex::Match::none, PathIndex::Match::several};
        if (2 * (own & seen).size() <= own.size()) {
            kept << layout;
            seen += own;
        }
    }
    return kept.isEmpty() ? throw fault.value_or(namesNoImage(fileColumn)) : kept;
}

} // namespace

QList<LabelFileLayout> layOut(const QString& path, const QString& fileColumn, const PathIndex& images,
                              Job& job) {
    if (isWorkbook(path)) {
        return layOutWorkbook(path, fileColumn, images, job);
    }
    const QString text = readTableText(path);
    NameSearch search(fileColumn, images, job);
    if (const QString suffix = QFileInfo(path).suffix().toLower(); suffix == u"json") {
        search.tryRows(rowsOfJson(text, job));
    } else if (suffix == u"jsonl" || suffix == u"ndjson") {
        search.tryRows(rowsOfJsonLines(text, job));
    } else if (suffix == u"xml") {
        search.tryRows(rowsOfCvat(text, job));
    } else {
        search.tryText(text);
    }
    if (search.best().named == 0) {
        throw search.fault().value_or(namesNoImage(fileColumn));
    }
    return {layoutOf(search.best())};
}

} // namespace pupil
