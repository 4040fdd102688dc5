#pragma once

#include "ui/tasks/task_ui.h"

namespace pupil::ui {

/// The boxes or masks that the ObjectModel in use gives images that are dropped or chosen, with their counts
/// and measures.
[[nodiscard]] QWidget* objectPredictPage(const PageStates& states);

} // namespace pupil::ui
