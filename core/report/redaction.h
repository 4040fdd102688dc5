#pragma once

// Keeping paths, and the names of files and groups, out of what is written for others to read.

#include "core/base/summary.h"

namespace pupil {

/// Of each, only the last part is left, and only if names are shown.
[[nodiscard]] QString withoutAbsolutePaths(QString text, FileNames names);

/// The same for a warning or an error. Unless names are shown, it also loses the file that it is about, and
/// all that is in double quotes and is not among `classes`. So messages must quote the names that they give.
[[nodiscard]] QString redacted(const QString& message, FileNames names, const QStringList& classes = {});

[[nodiscard]] QString lastPartOf(const QString& path); ///< Of a path from any system.

} // namespace pupil
