#pragma once

#include "ui/tasks/task_ui.h"

namespace pupil::ui {

/// The detector in use against the validation images of its run, or against data that is dropped.
[[nodiscard]] QWidget* objectReviewPage(const PageStates& states);
/// Its boxes and counts on images that are dropped or chosen.
[[nodiscard]] QWidget* objectPredictPage(const PageStates& states);

} // namespace pupil::ui
