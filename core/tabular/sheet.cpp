#include "core/tabular/sheet.h"

#include "core/tabular/header_row.h"
#include "core/tabular/totals.h"
#include "core/tabular/workbook.h"

#include <QFileInfo>

#include <ranges>

namespace pupil {
namespace {

void requireWithinLimits(qsizetype columns, qsizetype rows) {
    if (columns > columnLimit || columns * rows > tableCellLimit) {
        throw Error(
            fill(tr("The table has %1 columns and %2 rows, over the limit of %3 columns or of %4 cells."),
                 columns, rows, columnLimit, tableCellLimit),
            tr("Delete those that are not needed."), Error::Kind::OverLimit);
    }
}

/// A spreadsheet pads notes below a table to its width.
void unpadLastNotes(QList<CsvRow>& rows) {
    for (CsvRow& row : rows | std::views::reverse) {
        QStringList& cells = row.cells;
        if (cells.size() == 2 || !cells.sliced(1).join(QString()).isEmpty() ||
            !cells.first().contains(u' ')) {
            return;
        }
        cells.resize(1);
    }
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
    unpadLastNotes(rows);
    for (CsvRow& row : rows) {
        if (row.cells == header) {
            continue; // where files were joined
        }
        if (row.cells.size() > width && !row.cells.sliced(width).join(QString()).isEmpty()) {
            throw Error(
                fill(tr("Line %1 has %2 cells, and the table has %3 columns."), row.line, row.cells.size(),
                     width),
                tr("Put quotes around a cell that holds the separator, such as a number with a comma."),
                Error::Kind::Damaged);
        }
        if (row.cells.size() < width) {
            (row.cells.size() == 1 ? notes : cutShort) << row.line;
        }
        if (row.cells.size() > 1 || width == 1) {
            row.cells.resize(width);
            for (QString& cell : row.cells) {
                cell = cell.normalized(QString::NormalizationForm_C); // macOS may write an accent apart
            }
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

/// Of a workbook, those of the sheet with the most cells.
QList<CsvRow> rowsOfFile(Sheet& sheet, const QString& path, Job& job) {
    if (!isWorkbook(path)) {
        const QString text = readTableText(path);
        sheet.separator = separatorOf(text);
        return parseCsv(text, sheet.separator);
    }
    sheet.separator = '\0';
    const QList<Worksheet> all = readWorkbook(path, job);
    const auto largest = std::ranges::max_element(
        all, {}, [](const Worksheet& own) { return own.rows.size() * own.rows.first().cells.size(); });
    if (all.size() > 1) {
        sheet.warnings << fill(tr("Of the workbook's %1 sheets the largest, \"%2\", is read. To use another, "
                                  "save it as a file of its own."),
                               all.size(), largest->name);
    }
    return all.isEmpty() ? QList<CsvRow>() : largest->rows;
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
                    fill(tr("The columns are %1."), quotedList(names)), Error::Kind::Missing)
            .about(path);
    }
    return column;
}

bool isTableFile(const QString& path) {
    const QFileInfo file(path);
    return !file.isDir() && (isWorkbook(path) || QStringList{"csv", "tsv", "txt", "tab", "data"}.contains(
                                                     file.suffix(), Qt::CaseInsensitive));
}

SheetPointer readSheet(const QString& path, Job& job) try {
    job.report(tr("Reading the table"));
    const auto sheet = std::make_shared<Sheet>(QFileInfo(path).absoluteFilePath());
    QList<CsvRow> rows = rowsOfFile(*sheet, path, job);
    if (rows.isEmpty()) {
        throw Error(tr("The table is empty."),
                    tr("Choose a CSV file with a row of column names, and rows below it."),
                    Error::Kind::TooLittleData);
    }

    const auto [first, hasHeader, width] = startOf(rows);
    rows.remove(0, first);
    const QStringList header = hasHeader ? rows.takeFirst().cells : QStringList();
    const QStringList names = hasHeader ? header : QStringList(std::max<qsizetype>(1, width));
    requireWithinLimits(names.size(), rows.size());
    sheet->names = uniqueNames(names);
    if (!hasHeader) {
        sheet->warnings << tr(
            "The table has no row of names, so its columns are called \"Column 1\", \"Column 2\" and so on.");
    }
    takeRows(*sheet, std::move(rows), header);
    if (sheet->rows.isEmpty()) {
        throw Error(tr("The table has no rows below its column names."),
                    tr("Add some, or choose another file."), Error::Kind::TooLittleData);
    }
    sheet->totals = takeTotals(sheet->rows);
    if (!sheet->totals.isEmpty()) {
        sheet->warnings << fill(tr("Lines that sum up the others are left out: %1, such as line %2."),
                                sheet->totals.size(), sheet->totals.first().line);
    }
    for (int column = 0; column < sheet->names.size(); ++column) {
        job.report(tr("Reading the table"), column, sheet->names.size());
        sheet->surveys << surveyOf(sheet->rows, column);
    }
    return sheet;
} catch (const Error& error) {
    throw error.about(path);
}

SheetPointer withTotals(const SheetPointer& sheet) {
    if (sheet->totals.isEmpty()) {
        return sheet;
    }
    const auto whole = std::make_shared<Sheet>(*sheet);
    whole->rows << std::exchange(whole->totals, {});
    std::ranges::sort(whole->rows, {}, &CsvRow::line);
    for (int column = 0; column < whole->names.size(); ++column) {
        whole->surveys[column] = surveyOf(whole->rows, column);
    }
    whole->warnings.last() = fill(tr("Line %1 sums up the others, and counts as a row as it did when this "
                                     "was saved. Delete it from the file."),
                                  sheet->totals.first().line);
    return whole;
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
