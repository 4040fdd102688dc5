#pragma once

#include "core/training/recipe.h"

namespace pupil {

/// Seconds per picture on this machine.
struct Pace {
    double training = 0;
    double inference = 0;
};

/// For the config's model, device and precision. It is timed once, on a few made-up batches, and kept in
/// the cache folder.
[[nodiscard]] Pace paceOf(const TrainingConfig& config, const Recipe& recipe, Job& job);

} // namespace pupil
