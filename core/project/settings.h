// The parts of a project that are one value each, as the JSON that its file holds.
#pragma once

#include "core/project/project_data.h"

#include <QDir>

namespace pupil {

using ProjectSettings = QMap<QString, QJsonObject>;

/// `home` is the folder of the project's file.
[[nodiscard]] ProjectSettings settingsOf(const ProjectData& data, const QDir& home);
void takeSettings(const ProjectSettings& settings, const QDir& home,
                  ProjectData& data); ///< After its images.

} // namespace pupil
