#pragma once

#include "core/base/csv.h"

namespace pupil {

/// Takes out the rows that sum up or average the others, and returns them. The rows are equally wide.
[[nodiscard]] QList<CsvRow> takeTotals(QList<CsvRow>& rows);

} // namespace pupil
