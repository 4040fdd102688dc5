#include "core/tabular/workbook.h"

#include "core/base/files.h"
#include "core/tabular/xlsx.h"

#include <QFileInfo>
#include <QScopeGuard>

#include <freexl.h>

namespace pupil {
namespace {

QString xlsCell(const void* book, unsigned row, unsigned short column) {
    FreeXL_CellValue cell{};
    if (freexl_get_cell_value(book, row, column, &cell) != FREEXL_OK || cell.type == FREEXL_CELL_NULL) {
        return {};
    }
    if (cell.type == FREEXL_CELL_INT) {
        return QString::number(cell.value.int_value);
    }
    return cell.type == FREEXL_CELL_DOUBLE ? workbookNumber(cell.value.double_value)
                                           : QString::fromUtf8(cell.value.text_value).trimmed();
}

QList<Worksheet> readXls(const QString& path, Job& job) {
    const void* book = nullptr;
    const auto close = qScopeGuard([&] { freexl_close(book); });
    unsigned count = 0;
    if (freexl_open(QFile::encodeName(path).constData(), &book) != FREEXL_OK ||
        freexl_get_worksheets_count(book, &count) != FREEXL_OK || count == 0) {
        throw damagedWorkbook();
    }
    QList<Worksheet> sheets(static_cast<unsigned short>(count));
    qint64 cells = 0;
    for (unsigned short index = 0; Worksheet& sheet : sheets) {
        const char* name = nullptr;
        unsigned height = 0;
        unsigned short width = 0;
        freexl_get_worksheet_name(book, index, &name);
        freexl_select_active_worksheet(book, index++);
        freexl_worksheet_dimensions(book, &height, &width);
        requireCellsWithinLimit(cells += qint64{height} * std::max<int>(width, 1));
        sheet.name = QString::fromUtf8(name);
        for (int number = 1; std::cmp_less_equal(number, height); ++number) {
            job.yield();
            CsvRow row{.number = number, .line = number};
            for (unsigned short column = 0; column < width; ++column) {
                row.cells << xlsCell(book, number - 1, column);
            }
            if (!std::ranges::all_of(row.cells, &QString::isEmpty)) {
                sheet.rows << row;
            }
        }
    }
    return sheets;
}

/// Fills the rows up to one width, and drops the empty columns before a table that does not begin in A.
void squareUp(QList<CsvRow>& rows) {
    qsizetype first = std::numeric_limits<qsizetype>::max();
    qsizetype width = 0;
    for (const CsvRow& row : std::as_const(rows)) {
        first = std::min(first, std::ranges::find_if_not(row.cells, &QString::isEmpty) - row.cells.begin());
        width = std::max(width, row.cells.size());
    }
    requireCellsWithinLimit(width * rows.size());
    for (CsvRow& row : rows) {
        row.cells.resize(width);
        row.cells.remove(0, first);
    }
}

} // namespace

bool isWorkbook(const QString& path) {
    return QStringList{"xlsx", "xlsm", "xls"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
}

QList<Worksheet> readWorkbook(const QString& path, Job& job) {
    std::ignore = readFile(path, tableByteLimit); // for its messages and its limit
    QList<Worksheet> sheets =
        path.endsWith(u".xls", Qt::CaseInsensitive) ? readXls(path, job) : readXlsx(path, job);
    sheets.removeIf([](const Worksheet& sheet) { return sheet.rows.isEmpty(); });
    for (Worksheet& sheet : sheets) {
        squareUp(sheet.rows);
    }
    return sheets;
}

} // namespace pupil
