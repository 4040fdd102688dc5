// A paragraph for a paper on how a model was made.
#pragma once

#include "core/base/summary.h"
#include "core/runs/cross_validation.h"

namespace pupil {

[[nodiscard]] QString methodsOf(const Plan& plan, FileNames names = FileNames::Hidden);
[[nodiscard]] QString methodsOf(const CrossValidation& result, FileNames names = FileNames::Hidden);

} // namespace pupil
