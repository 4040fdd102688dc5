#pragma once

#include "core/tasks/classify/settings.h"

// What Pupil chooses for image classification where the user has not. None of it is for tiles.

namespace pupil {

/// Whether tests on the training images may decide anything: that takes pretrained backbones and whole
/// images.
[[nodiscard]] bool mayTest(const Settings& settings);
/// Whether they decide the network too. A setting that only steps of training heed asks for a classic run.
[[nodiscard]] bool searches(const Settings& settings);
[[nodiscard]] Head headOf(const Settings& settings);
[[nodiscard]] int earlySizeFor(int size); ///< Of the inputs of Recipe::earlySteps.

} // namespace pupil
