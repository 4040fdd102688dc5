// How label files and the rule combine.
#pragma once

#include "core/labels/label_table.h"
#include "core/project/project_data.h"

namespace pupil {

/// Whether a table has one of the classes that the dataset's rule gives.
[[nodiscard]] bool sharesClasses(const LabelTable& table, const Dataset& dataset);

/// Reads those of `candidates` that label or split the project's images. What was found before stays if there
/// are none.
[[nodiscard]] FoundLabels findLabels(const ProjectData& data, const QStringList& candidates, Job& job);

} // namespace pupil
