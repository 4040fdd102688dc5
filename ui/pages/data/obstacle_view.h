#pragma once

#include "ui/app/state/project_state.h"
#include "ui/tasks/task_ui.h"

namespace pupil::ui {

/// Why the project cannot be trained on, with the buttons that lead on. It takes no room while there is no
/// such reason. `name` goes to the message.
[[nodiscard]] QWidget* obstacleView(const char* name, ProjectState& project, DataState& state,
                                    QWidget* extraButton = nullptr);

void chooseGoal(const TaskUi& task, const TaskUi::Goal& goal, ProjectState& project, DataState& state);

} // namespace pupil::ui
