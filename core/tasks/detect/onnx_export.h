#pragma once

#include "core/tasks/detect/network.h"
#include "core/vision/export/onnx_export.h"

namespace pupil {

/// The threshold and the suppression of repeats are inside. Throws an Error unless OpenCV, running the
/// network, gives each cell the box and the scores that Pupil does.
[[nodiscard]] CheckedOnnx detectorOnnxOf(const std::shared_ptr<DetectionNetwork>& network, double threshold,
                                         const ExportRequest& request, Job& job);

} // namespace pupil
