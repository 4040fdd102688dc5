#pragma once

#include "core/jobs/job.h"

namespace pupil {

/// Draws a small dataset of three kinds of microbe, one folder per class, into the cache, and returns its
/// folder. It is the same every time.
[[nodiscard]] QString drawSample(Job& job);
[[nodiscard]] QString sampleFolder();

} // namespace pupil
