#pragma once

// The search for a recipe, and what it may add to a linear probe: tiles, or fine-tuning.

#include "core/task/plan.h"
#include "core/training/events.h"

namespace pupil {

/// As TaskDefinition::search(). For a classic run it only tests the augmentation.
[[nodiscard]] Plan searchedPlan(const Plan& plan, double began, Job& job, const EventSink& sink);

/// For a plan whose settings ask for a search, before that or after it.
[[nodiscard]] double secondsOfSearchedRun(const Plan& plan, Job& job);

} // namespace pupil
