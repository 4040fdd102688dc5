#pragma once

#include "core/tasks/classify/settings.h"

// What Pupil chooses for image classification where the user has not. None of it is for tiles.

namespace pupil {

[[nodiscard]] Head headOf(const Settings& settings);
[[nodiscard]] int earlySizeFor(int size); ///< Of the inputs of Recipe::earlySteps.

} // namespace pupil
