// Fills an anomaly detector with what normal images look like, after PatchCore (Roth and others, 2022).
#pragma once

#include "core/vision/outputs.h"

namespace pupil {

class ImageModel;

/// So many give the bank all that it can hold, and more only take time.
[[nodiscard]] int mostNormalImages(const Framing& framing);

/// From the training images alone. About one in twenty other normal images will be above the limit.
void learnNormalPatches(const Dataset& dataset, quint32 seed, ImageModel& model, Job& job);
[[nodiscard]] Outputs validationOutputs(const Dataset& dataset, ImageModel& model, Job& job);

} // namespace pupil
