// Fills an anomaly detector with what normal images look like, after PatchCore (Roth and others, 2022).
#pragma once

#include "core/vision/outputs.h"

namespace pupil {

class ImageModel;

inline constexpr int mostCalibrating = 400; ///< Training images that are seen again, to set the limit.

/// From the training images alone. About one in twenty other normal images will be above the limit.
void learnNormalPatches(const Dataset& dataset, quint32 seed, ImageModel& model, Job& job);
[[nodiscard]] Outputs validationOutputs(const Dataset& dataset, ImageModel& model, Job& job);

} // namespace pupil
