#pragma once

// What the Train page says of runs other than the one in its charts. Each takes no room while it has nothing
// to say.

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

[[nodiscard]] QWidget* interruptedBanner(Workbench& bench);
[[nodiscard]] QWidget* continuingBanner(Workbench& bench);
[[nodiscard]] QWidget* queueList(TrainingState& training);

} // namespace pupil::ui
