#pragma once

#include "ui/app/workbench.h"

class QWidget;

namespace pupil::ui {

/// Asks if quitting would cut any work short. True if there is none, or the user wants to quit all the same.
[[nodiscard]] bool confirmQuitting(Workbench& bench, QWidget& window);

} // namespace pupil::ui
