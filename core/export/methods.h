#pragma once

#include "core/insight/cross_validation.h"

namespace pupil {

/// A paragraph for a paper on how a model of pictures was made. The config is as the run decided it.
[[nodiscard]] QString methodsOf(const Dataset& dataset, const TrainingConfig& config);
[[nodiscard]] QString methodsOf(const CrossValidation& result);

} // namespace pupil
