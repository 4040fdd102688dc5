#pragma once

#include "ui/app/state/training_state.h"

#include <QWidget>

namespace pupil::ui {

/// Where the run's time goes, its bottleneck, and the operators that had to run on the CPU.
[[nodiscard]] QWidget* profileView(TrainingState& training);

} // namespace pupil::ui
