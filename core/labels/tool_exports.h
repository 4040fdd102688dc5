// The class labels in annotation tools' JSON and XML, as a header and rows. A cell with several is a JSON
// list.
#pragma once

#include "core/base/csv.h"
#include "core/jobs/job.h"

namespace pupil {

/// Label Studio's JSON and JSON-MIN, Datumaro, a list of records, or an object from names to labels.
[[nodiscard]] QList<CsvRow> rowsOfJson(const QString& text, Job& job);
[[nodiscard]] QList<CsvRow> rowsOfJsonLines(const QString& text, Job& job);
/// The tags of "CVAT for images".
[[nodiscard]] QList<CsvRow> rowsOfCvat(const QString& text, Job& job);

} // namespace pupil
