#pragma once

#include "core/export/redaction.h"
#include "core/insight/cross_validation.h"

namespace pupil {

/// A paragraph for a paper on how a model of pictures was made. The config is as the run decided it.
[[nodiscard]] QString methodsOf(const Dataset& dataset, const TrainingConfig& config,
                                FileNames names = FileNames::Hidden);
[[nodiscard]] QString methodsOf(const CrossValidation& result, FileNames names = FileNames::Hidden);

} // namespace pupil
