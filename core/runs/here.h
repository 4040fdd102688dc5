#pragma once

// Work that is done in this process, whatever the setup says.

#include "core/records/run_folder.h"
#include "core/runs/train.h"

namespace pupil {

[[nodiscard]] TrainingResult trainHere(const Setup& setup, RunFolder& folder, RunRecord record, Job& job);
[[nodiscard]] RateSearch findRateHere(const Setup& setup, const RateSweep& sweep, Job& job,
                                      const EventSink& sink);

} // namespace pupil
