// A backbone sees three planes at a time, so it misses what lies only in the difference of two others, or in
// one among noisy ones. What is here finds such evidence in the training images.
#pragma once

#include "core/embeddings/features.h"
#include "core/task/plan.h"
#include "core/vision/model_card.h"

namespace pupil {

/// The plan's, with the contrasts that tell the labels clearly better than the typical plane does, if there
/// are any. Only the images that the run learns from have a say, and the same ones give the same result.
[[nodiscard]] Exposure exposureWithContrasts(const Plan& plan, Job& job);

/// A row with a factor for each feature, which is larger in the passes that tell more of the training images'
/// labels. With few images, a head would otherwise find as much by chance in the passes that hold only noise.
[[nodiscard]] cv::Mat passFactors(const Dataset& dataset, const Features& features, const ModelCard& card);

} // namespace pupil
