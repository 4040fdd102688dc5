#pragma once

// What the tasks bring to the window. Register them before a window is made.

#include "ui/tasks/task_ui.h"

#include <functional>
#include <memory>

namespace pupil::ui {

void registerTaskUi(std::unique_ptr<const TaskUi> ui); ///< A key that is taken already is passed over.
void registerBuiltInTaskUis();                         ///< With their tasks. A second call does nothing.

[[nodiscard]] const TaskUi& taskUiFor(const QString& key); ///< A default one if the task has none.
[[nodiscard]] const TaskUi& taskUiFor(const Predictor& model);

/// Calls `add` for each task. The rows that it adds to the form show only while that is the project's task.
void addRowsOfTasks(ConfigForm& form, const std::function<void(const TaskUi&)>& add);

} // namespace pupil::ui
