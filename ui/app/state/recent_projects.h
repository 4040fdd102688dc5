#pragma once

#include <QStringList>

namespace pupil::ui {

/// Project files, and folders that have none yet, the latest first.
[[nodiscard]] QStringList recentProjects();
void rememberProject(const QString& file, const QString& folder); ///< `file` may be empty.

} // namespace pupil::ui
