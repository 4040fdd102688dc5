#pragma once

// Work that is done in this process, whatever the plan says.

#include "core/runs/run_folder.h"
#include "core/runs/train.h"

namespace pupil {

[[nodiscard]] TrainingResult trainInProcess(const Plan& plan, RunFolder& folder, RunRecord record, Job& job);
[[nodiscard]] RateSearch findRateInProcess(const Plan& plan, const RateSweep& sweep, Job& job,
                                           const EventSink& sink);

} // namespace pupil
