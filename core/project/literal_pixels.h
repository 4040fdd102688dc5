// Before format 4 a stack's slices were pages, and pages were channels. A project in which the user had
// picked some goes on reading its files so (Exposure::isLiteral), until that is no longer needed.
#pragma once

#include "core/project/project_data.h"

namespace pupil {

void upgradePixels(ProjectData& data); ///< Of a project that has just been read from such a file.

/// Other channels end the literal reading, unless they may be pages too. The next scan then surveys again the
/// files that it may read differently.
[[nodiscard]] ProjectData withRules(ProjectData data, const DatasetRules& rules);

} // namespace pupil
