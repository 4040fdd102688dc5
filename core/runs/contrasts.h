// A backbone sees three planes at a time, so it misses what lies only in the difference of two others, or in
// one among noisy ones. What is here finds such evidence in the training images.
#pragma once

#include "core/features/features.h"
#include "core/tasks/images/model_card.h"
#include "core/training/recipe.h"

namespace pupil {

/// With the contrasts that tell the labels clearly better than the typical plane does, if there
/// are any. Only the images that the run learns from have a say, and the same ones give the same result.
[[nodiscard]] Dataset withContrasts(Dataset dataset, const TrainingConfig& config, const Recipe& recipe,
                                    Job& job);

/// A row with a factor for each feature, which is larger in the passes that tell more of the training images'
/// labels. With few images, a head would otherwise find as much by chance in the passes that hold only noise.
[[nodiscard]] cv::Mat passFactors(const Dataset& dataset, const Features& features, const ModelCard& card);

} // namespace pupil
