#pragma once

#include "core/jobs/job.h"
#include "core/tabular/cells.h"

#include <memory>

namespace pupil {

inline constexpr int columnLimit = 2000;

/// A table as text, with its separator and its header found.
struct Sheet {
    QString path;
    char separator = ','; ///< NUL in a workbook.
    QStringList names;    ///< All different.
    QList<CsvRow> rows;   ///< Each with a cell for every column.
    QList<Survey> surveys;
    QStringList warnings;
    QList<CsvRow> totals; ///< Rows that sum up the others, and are not among them.

    [[nodiscard]] int rowCount() const { return static_cast<int>(rows.size()); }
    /// The column of that name, or else the only one that differs from it in letter case or punctuation, or
    /// -1.
    [[nodiscard]] int find(const QString& name) const;
    [[nodiscard]] int require(const QString& name) const; ///< The same, but throws an Error.
};

using SheetPointer = std::shared_ptr<const Sheet>;

[[nodiscard]] bool isTableFile(const QString& path); ///< By its extension.
[[nodiscard]] SheetPointer readSheet(const QString& path, Job& job);
/// With its totals back among the rows, as runs and projects had them before they were told apart.
[[nodiscard]] SheetPointer withTotals(const SheetPointer& sheet);
[[nodiscard]] Sheet sheetOfOneRow(const QStringList& names, const QStringList& cells, char separator);

} // namespace pupil
