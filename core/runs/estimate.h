#pragma once

#include "core/dataset/dataset.h"
#include "core/runs/pace.h"

namespace pupil {

/// `unstudied` pictures have no cached features.
[[nodiscard]] double secondsOf(const Recipe& recipe, const SplitCounts& pictures, qsizetype unstudied,
                               const Pace& pace);

/// How long training would take under each of presetChoices. The config's own preset is estimated with the
/// config's settings, and the others as choosing them would leave those.
[[nodiscard]] QList<double> estimatePresets(const Dataset& pictures, const TrainingConfig& config, Job& job);

} // namespace pupil
