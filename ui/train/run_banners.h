#pragma once

// What the Train page says of runs other than the one in its charts. Each takes no room while it has nothing
// to say.

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

[[nodiscard]] QWidget* otherProjectBanner(TrainingState& training);
/// Offers the runs that were under way or queued when Pupil last had this project open.
[[nodiscard]] QWidget* interruptedBanner(Workbench& bench);
/// Offers the CPU, and one worker, to the newest run if it has failed on something else.
[[nodiscard]] QWidget* failedBanner(Workbench& bench);
[[nodiscard]] QWidget* continuingBanner(Workbench& bench);
[[nodiscard]] QWidget* queueList(TrainingState& training);

} // namespace pupil::ui
