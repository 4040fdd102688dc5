// Fills a model of anomalies with what normal pictures look like, after PatchCore (Roth and others, 2022).
#pragma once

#include "core/tasks/images/outputs.h"

namespace pupil {

class ImageModel;

inline constexpr int mostCalibrating = 400; ///< Training pictures that are seen again, to set the limit.

/// From the training pictures alone. About one in twenty other normal pictures will be above the limit.
/// Returns the outputs for the validation pictures.
[[nodiscard]] Outputs learnNormalPatches(const Dataset& dataset, quint32 seed, ImageModel& model, Job& job);

} // namespace pupil
