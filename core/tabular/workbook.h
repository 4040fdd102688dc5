#pragma once

#include "core/base/csv.h"
#include "core/jobs/job.h"

namespace pupil {

/// Its cells are text: numbers with a decimal point, dates as 2025-12-31, and formulas as their last value.
struct Worksheet {
    QString name;
    QList<CsvRow> rows; ///< Those that hold anything, all equally wide.
};

[[nodiscard]] bool isWorkbook(const QString& path); ///< By its extension.
/// The sheets that hold anything. Throws an Error for a damaged or oversized file.
[[nodiscard]] QList<Worksheet> readWorkbook(const QString& path, Job& job);

} // namespace pupil
