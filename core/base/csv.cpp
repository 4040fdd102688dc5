#include "core/base/csv.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <QScopeGuard>
#include <QStringDecoder>

#include <csv.h>

namespace pupil {
namespace {

struct Collector {
    QList<CsvRow> rows;
    CsvRow row{.number = 1, .line = 1};
    qint64 cells = 0;
    int lastEnding = 0;
    qsizetype breaks = 0; ///< Inside the row's cells.

    static void takeCell(void* bytes, size_t size, void* context) {
        auto& self = *static_cast<Collector*>(context);
        self.breaks +=
            QByteArrayView(static_cast<const char*>(bytes), static_cast<qsizetype>(size)).count('\n');
        if (++self.cells <= tableCellLimit) {
            self.row.cells
                << QString::fromUtf8(static_cast<const char*>(bytes), static_cast<qsizetype>(size)).trimmed();
        }
    }

    static void takeRow(int ending, void* context) {
        auto& self = *static_cast<Collector*>(context);
        const bool secondHalf =
            std::exchange(self.lastEnding, ending) == '\r' && ending == '\n' && self.row.cells.isEmpty();
        if (!std::ranges::all_of(self.row.cells, &QString::isEmpty)) {
            self.rows << self.row;
        }
        const int step = secondHalf ? 0 : 1;
        self.row = {.number = self.row.number + step,
                    .line = self.row.line + step + static_cast<int>(std::exchange(self.breaks, 0))};
    }
};

/// Apostrophes in front do not count, so that a cell that already begins with a guard comes back whole.
bool looksLikeFormula(QStringView cell) {
    const auto* first = std::ranges::find_if(cell, [](QChar c) { return c != u'\''; });
    return first != cell.end() && QStringView(u"=+-@\t\r").contains(*first);
}

} // namespace

void requireCellsWithinLimit(qint64 cells) {
    if (cells > tableCellLimit) {
        throw Error(fill(tr("The table has more than the limit of %1 cells."), tableCellLimit),
                    tr("Delete the columns or rows that are not needed."), Error::Kind::OverLimit);
    }
}

QString readTableText(const QString& path) {
    const QByteArray bytes = readFile(path, tableByteLimit);
    const auto marked = QStringDecoder::encodingForData(bytes);
    QStringDecoder decoder = marked || bytes.isValidUtf8()
                                 ? QStringDecoder(marked.value_or(QStringDecoder::Utf8))
                                 : QStringDecoder("windows-1252");
    const QString text = decoder(bytes);
    if (decoder.hasError() || text.contains(QChar::Null)) {
        throw Error(tr("The file is not text in UTF-8."),
                    tr("In your spreadsheet, save it as \"CSV UTF-8\"."), Error::Kind::Damaged)
            .about(path);
    }
    return text;
}

QList<CsvRow> parseCsv(const QString& text, char separator, qsizetype enough) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const auto release = qScopeGuard([&] { csv_free(&parser); });
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, 1 << 20);
    const QByteArray bytes = text.toUtf8() + '\n';
    Collector collector;
    constexpr qsizetype chunk = 1 << 16;
    for (qsizetype at = 0; at < bytes.size() && collector.cells <= tableCellLimit; at += chunk) {
        if (collector.rows.size() >= enough) {
            return collector.rows;
        }
        csv_parse(&parser, bytes.constData() + at, std::min(chunk, bytes.size() - at), Collector::takeCell,
                  Collector::takeRow, &collector);
    }
    requireCellsWithinLimit(collector.cells);
    // The text ends in a line break, so a cell can only be left over if a quote swallowed that.
    const qint64 cells = collector.cells;
    csv_fini(&parser, Collector::takeCell, nullptr, &collector);
    if (collector.cells != cells) {
        throw Error(fill(tr("A quote opens in row %1 (line %2) and never closes."), collector.row.number,
                         collector.row.line),
                    tr("Close it or remove it."), Error::Kind::Damaged);
    }
    return collector.rows;
}

QByteArray csvLine(const QStringList& cells, Negatives negatives) {
    static const QRegularExpression negative(R"(^-[\d.,]+(e[-+]?\d+)?\z)");
    QByteArrayList written;
    for (const QString& cell : cells) {
        const bool isGuarded =
            looksLikeFormula(cell) && (negatives == Negatives::AreText || !cell.contains(negative));
        const QByteArray bytes = (isGuarded ? u'\'' + cell : cell).toUtf8();
        QByteArray quoted(2 * bytes.size() + 2, Qt::Uninitialized);
        written << quoted.first(
            static_cast<qsizetype>(csv_write(quoted.data(), quoted.size(), bytes.constData(), bytes.size())));
    }
    return written.join(',') + "\r\n";
}

QString withoutFormulaGuard(const QString& cell) {
    return cell.startsWith(u'\'') && looksLikeFormula(cell) ? cell.sliced(1) : cell;
}

} // namespace pupil
