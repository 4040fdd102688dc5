#pragma once

#include "core/base/summary.h"
#include "core/tasks/detect/network.h"

namespace pupil {

/// One graph from an input to its objects, with the threshold and the suppression of repeats inside. It is
/// written only if OpenCV, running it, gives each cell the box and the scores that Pupil does.
[[nodiscard]] Summary exportDetector(const std::shared_ptr<DetectionNetwork>& network, double threshold,
                                     const QString& path, Job& job);

} // namespace pupil
