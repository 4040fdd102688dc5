#pragma once

#include "ui/app/state/export_state.h"
#include "ui/app/state/training_state.h"

class QWidget;

namespace pupil::ui {

/// Cross-validates the present settings, and shows the result with its methods paragraph.
[[nodiscard]] QWidget* foldsView(ProjectState& project, TrainingState& training, ExportState& exports);

} // namespace pupil::ui
