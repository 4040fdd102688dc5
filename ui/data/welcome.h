#pragma once

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

/// What the Data page shows while nothing is open: the ways to begin.
[[nodiscard]] QWidget* welcomeView(Workbench& bench);

} // namespace pupil::ui
