// How label files and the rule combine.
#pragma once

#include "core/labels/label_file.h"
#include "core/project/project_data.h"

namespace pupil {

class DatasetBuilder;

/// Whether a label file has one of these classes, in any spelling.
[[nodiscard]] bool sharesClasses(const LabelFile& file, const QStringList& classes);

/// Reads those of a scan's other files that label, annotate or split the project's images. What was found
/// before stays if there are none.
[[nodiscard]] FoundLabels findLabels(const ProjectData& data, const Scan& scan, DatasetBuilder& builder,
                                     Job& job);

} // namespace pupil
