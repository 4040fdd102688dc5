// A head that judges tiles, learnt from labels that are known only for whole pictures.
#pragma once

#include "core/runs/solved_head.h"

namespace pupil {

class ImageModel;

/// A picture's logit for a class is the highest among its tiles. The tiles' features are cached.
[[nodiscard]] SolvedHead solveTileHead(const Dataset& dataset, const TrainingConfig& config,
                                       ImageModel& model, Job& job);

} // namespace pupil
