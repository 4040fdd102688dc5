#pragma once

#include "core/labels/label_table.h"

namespace pupil {

/// By its extension: tabular data, a list, or an annotation tool's JSON or XML.
[[nodiscard]] bool mayBeLabelFile(const QString& path);

/// Reads several label files as one. Files named like train, val and test give that split to their rows.
/// Throws an Error for a file that cannot be read, or that names none of the images.
[[nodiscard]] LabelTable readLabelTables(const QStringList& paths, const Dataset& dataset,
                                         const TableOptions& options, Job& job);

/// Reads those of the `candidates`, which are paths below the dataset's root, that label or split its images.
/// The result lists them with the root in front, and has no files if none does. An unfit file is passed over.
[[nodiscard]] LabelTable findLabelTables(const QStringList& candidates, const Dataset& dataset,
                                         const TableOptions& options, Job& job);

} // namespace pupil
