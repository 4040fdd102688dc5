#pragma once

#include "core/runs/subject.h"

namespace pupil {

/// Throws an Error if the data, the settings or the machine rule the run out. Given its own result's subject
/// and config, it decides the same again.
[[nodiscard]] Setup setUp(const SubjectPointer& subject, TrainingConfig config, Job& job);

} // namespace pupil
