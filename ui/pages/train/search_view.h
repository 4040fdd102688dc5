#pragma once

#include "ui/app/state/training_state.h"

class QWidget;

namespace pupil::ui {

/// The search for a recipe as it goes, and then each choice with its reason.
[[nodiscard]] QWidget* searchView(TrainingState& training);

} // namespace pupil::ui
