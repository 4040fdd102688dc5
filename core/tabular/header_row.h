#pragma once

#include "core/base/csv.h"

namespace pupil {

/// Where a table begins, below any title.
struct TableStart {
    qsizetype row = 0;
    bool isHeader = true; ///< Otherwise the data begins there.
    qsizetype width = 0;  ///< The commonest number of cells in a row, or 0 if all have one.
};

[[nodiscard]] char separatorOf(const QString& text);
[[nodiscard]] TableStart startOf(const QList<CsvRow>& rows); ///< Needs a row.

} // namespace pupil
