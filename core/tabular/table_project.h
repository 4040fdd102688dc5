#pragma once

// What is decided about a table is kept with its runs, in a folder beside it.

#include "core/tabular/choices.h"

namespace pupil {

struct TableProject {
    TableChoices choices;
    QJsonObject settings; ///< Of training.
};

[[nodiscard]] QString tableRunsFolder(const QString& tablePath);
/// Empty if nothing has been decided. Choices about columns that the sheet no longer has are dropped.
[[nodiscard]] TableProject readTableProject(const Sheet& sheet);
void writeTableProject(const QString& tablePath, const TableProject& project);

} // namespace pupil
