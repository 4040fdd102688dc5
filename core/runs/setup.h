#pragma once

#include "core/runs/subject.h"

namespace pupil {

/// As backboneOf(), but Auto makes do with ResNet-18 if only its weights can be had, as may be so offline.
[[nodiscard]] const Backbone& backboneAtHand(const TrainingConfig& config, Job& job);

/// Throws an Error if the data, the settings or the machine rule the run out. Given its own result's subject
/// and config, it decides the same again.
[[nodiscard]] Setup setUp(const SubjectPointer& subject, TrainingConfig config, Job& job);

} // namespace pupil
