#pragma once

// What the Train page says of runs, beside its charts. Each takes no room while it has nothing
// to say.

#include "ui/app/state/runs_state.h"
#include "ui/app/state/training_state.h"

class QWidget;

namespace pupil::ui {

[[nodiscard]] QWidget* otherProjectBanner(TrainingState& training);
/// Offers the runs that were under way or queued when Pupil last had this project open.
[[nodiscard]] QWidget* interruptedBanner(RunsState& state, TrainingState& training);
/// Offers the CPU, and one worker, to the newest run if it has failed on something else.
[[nodiscard]] QWidget* failedBanner(RunsState& state, TrainingState& training);
[[nodiscard]] QWidget* continuingBanner(ProjectState& project);
[[nodiscard]] QWidget* queueList(TrainingState& training);
/// What the plan of the run in the charts has chosen, and why, folded away.
[[nodiscard]] QWidget* choiceList(TrainingState& training);

} // namespace pupil::ui
