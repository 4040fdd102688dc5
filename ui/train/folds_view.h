#pragma once

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

/// Cross-validates the present settings, and shows the result with its methods paragraph.
[[nodiscard]] QWidget* foldsView(Workbench& bench);

} // namespace pupil::ui
