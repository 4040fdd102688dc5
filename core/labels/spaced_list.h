#pragma once

#include "core/base/csv.h"
#include "core/labels/path_index.h"

namespace pupil {

/// The rows of a list whose cells are parted by spaces, or that has only names. A file's name and a label may
/// have spaces of their own.
[[nodiscard]] QList<CsvRow> parseSpacedList(const QString& text, const PathIndex& images, Job& job);

} // namespace pupil
