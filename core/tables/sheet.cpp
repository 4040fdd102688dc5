#include "core/tables/sheet.h"

#include <QFileInfo>
#include <QMap>
#include <QSet>

namespace pupil {
namespace {

constexpr qsizetype rowsSampled = 200;

qsizetype filledCells(const CsvRow& row) {
    return row.cells.size() - row.cells.count(QString());
}

/// How many of the first rows have the commonest number of cells, and that number. One cell is no table.
std::pair<qsizetype, qsizetype> usualWidth(const QList<CsvRow>& rows) {
    QMap<qsizetype, qsizetype> counts;
    std::pair<qsizetype, qsizetype> usual;
    for (const CsvRow& row : rows.first(std::min(rows.size(), rowsSampled))) {
        if (const qsizetype width = row.cells.size(); width > 1) {
            usual = std::max(usual, {++counts[width], width});
        }
    }
    return usual;
}

/// The one that cuts most rows alike. Commas lose a tie, because they also stand in numbers and in text.
char separatorOf(const QString& text) {
    char best = ',';
    qsizetype most = 0;
    for (const char separator : csvSeparators) {
        try {
            const QList<CsvRow> rows = text.contains(QLatin1Char(separator))
                                           ? parseCsv(text, separator, rowsSampled)
                                           : QList<CsvRow>();
            if (const qsizetype alike = usualWidth(rows).first; alike > 0 && alike >= most) {
                best = separator;
                most = alike;
            }
        } catch (const Error&) {
            best =
                most == 0 ? separator : best; // quotes that make no sense with one separator may with another
        }
    }
    return best;
}

/// A title or a note fills less than half of its row, or only the first cell.
bool isHeading(const CsvRow& row, qsizetype width) {
    const qsizetype filled = filledCells(row);
    return 2 * filled >= width && (filled > 1 || row.cells.first().isEmpty()) &&
           !row.cells.first().startsWith("# ");
}

/// A header has no numbers, or has words where the row below has numbers.
bool looksLikeData(const CsvRow& row, const CsvRow& next) {
    const auto isNumber = [](const QString& cell) {
        return parseNumber(cell, DecimalMark::Point) || parseNumber(cell, DecimalMark::Comma);
    };
    for (qsizetype i = 0; i < row.cells.size(); ++i) {
        if (isNumber(next.cells.value(i)) && !isNumber(row.cells[i]) && !holdsNoQuantity(row.cells[i])) {
            return false;
        }
    }
    return std::ranges::any_of(row.cells, isNumber);
}

QStringList uniqueNames(const QStringList& header) {
    QStringList names;
    QHash<QString, int> uses;
    for (const QString& cell : header) {
        QString name =
            cell.isEmpty() ? fill("Column %1", names.size() + 1) : withoutFormulaGuard(cell).simplified();
        while (++uses[name] > 1) {
            name = fill("%1 (%2)", name, uses[name]);
        }
        names << name;
    }
    return names;
}

void takeRows(Sheet& sheet, QList<CsvRow> rows, const QStringList& header) {
    const qsizetype width = sheet.names.size();
    QList<int> notes;
    QList<int> cutShort;
    for (CsvRow& row : rows) {
        if (row.cells == header) {
            continue; // where files were joined
        }
        if (row.cells.size() > width && !row.cells.sliced(width).join(QString()).isEmpty()) {
            throw Error(
                fill(tr("Line %1 has %2 cells, and the table has %3 columns."), row.line, row.cells.size(),
                     width),
                tr("Put quotes around a cell that holds the separator, such as a number with a comma."));
        }
        if (row.cells.size() < width) {
            (row.cells.size() == 1 ? notes : cutShort) << row.line;
        }
        if (row.cells.size() > 1 || width == 1) {
            row.cells.resize(width);
            sheet.rows << std::move(row);
        }
    }
    if (!notes.isEmpty()) {
        sheet.warnings << fill(
            tr("Lines with a single cell are taken for notes and left out: %1, such as line %2."),
            notes.size(), notes.first());
    }
    if (!cutShort.isEmpty()) {
        sheet.warnings << fill(
            tr("Lines that end early, so that their last cells count as missing: %1, such as line %2."),
            cutShort.size(), cutShort.first());
    }
}

} // namespace

int Sheet::find(const QString& name) const {
    if (const qsizetype exact = names.indexOf(name); exact >= 0) {
        return static_cast<int>(exact);
    }
    QStringList plain;
    std::ranges::transform(names, std::back_inserter(plain), plainName);
    return !plainName(name).isEmpty() && plain.count(plainName(name)) == 1
               ? static_cast<int>(plain.indexOf(plainName(name)))
               : -1;
}

int Sheet::require(const QString& name) const {
    const int column = find(name);
    if (column < 0) {
        throw Error(fill(tr("There is no column \"%1\"."), name),
                    fill(tr("The columns are %1."), quotedList(names)))
            .about(path);
    }
    return column;
}

bool isTableFile(const QString& path) {
    const QFileInfo file(path);
    return !file.isDir() &&
           QStringList{"csv", "tsv", "txt", "tab", "data"}.contains(file.suffix(), Qt::CaseInsensitive);
}

SheetPointer readSheet(const QString& path, Job& job) try {
    job.report(tr("Reading the table"));
    const QString text = readTableText(path);
    const auto sheet = std::make_shared<Sheet>(QFileInfo(path).absoluteFilePath(), separatorOf(text));
    QList<CsvRow> rows = parseCsv(text, sheet->separator);
    if (rows.isEmpty()) {
        throw Error(tr("The table is empty."),
                    tr("Choose a CSV file with a row of column names, and rows below it."));
    }
    const qsizetype width = usualWidth(rows).second;
    if (width > columnLimit) {
        throw Error(fill(tr("The table has %1 columns, over the limit of %2."), width, columnLimit),
                    tr("Delete those that are not needed."));
    }
    // Of the rows that could be the header, one that is as wide as the table comes before a title with commas
    // in it.
    const auto isFull = [&](const CsvRow& row) { return row.cells.size() >= width && isHeading(row, width); };
    auto first = std::ranges::find_if(rows, isFull);
    if (first != rows.end() && first != rows.begin() && first + 1 != rows.end() &&
        looksLikeData(first[0], first[1]) && isHeading(first[-1], width)) {
        --first; // every row ends in a separator, or has a cell too many
    }
    rows.erase(rows.begin(), first == rows.end() ? rows.begin() : first);
    const bool hasHeader = !looksLikeData(rows.first(), rows.value(1, rows.first()));
    const QStringList header = hasHeader ? rows.takeFirst().cells : QStringList();
    sheet->names = uniqueNames(hasHeader ? header : QStringList(width));
    if (!hasHeader) {
        sheet->warnings << tr(
            "The table has no row of names, so its columns are called \"Column 1\", \"Column 2\" and so on.");
    }
    takeRows(*sheet, std::move(rows), header);
    if (sheet->rows.isEmpty()) {
        throw Error(tr("The table has no rows below its column names."),
                    tr("Add some, or choose another file."));
    }
    for (int column = 0; column < sheet->names.size(); ++column) {
        job.report(tr("Reading the table"), column, sheet->names.size());
        sheet->surveys << surveyOf(sheet->rows, column);
    }
    return sheet;
} catch (const Error& error) {
    throw error.about(path);
}

Sheet sheetOfOneRow(const QStringList& names, const QStringList& cells, char separator) {
    Sheet sheet{.separator = separator, .names = names, .rows = {{.cells = cells}}};
    for (int column = 0; column < names.size(); ++column) {
        sheet.rows[0].cells[column] = cells[column].trimmed();
        sheet.surveys << surveyOf(sheet.rows, column);
    }
    return sheet;
}

} // namespace pupil
