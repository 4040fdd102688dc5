#pragma once

#include "core/tasks/segment/network.h"
#include "core/vision/export/onnx_export.h"

namespace pupil {

/// Unless it is whole, the graph goes from one window to a row of outputs for each of its pixels, and the
/// Python makes masks of those. Throws an Error unless OpenCV, running the network, agrees with Pupil.
[[nodiscard]] CheckedOnnx segmenterOnnxOf(SegmentationNetwork& network, double threshold,
                                          const ExportRequest& request, Job& job);

} // namespace pupil
