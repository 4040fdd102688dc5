#pragma once

// How a project's data lies in SQL. Paths are stored relative to `home`, the folder of the project file.

#include "core/project/project_data.h"
#include "core/sql/database.h"

class QDir;

namespace pupil {

void createTables(const Database& database);
[[nodiscard]] ProjectData readTables(const Database& database, const QDir& home);
/// Changes only the rows that differ.
void writeTables(const Database& database, const QDir& home, const ProjectData& before,
                 const ProjectData& after);

} // namespace pupil
