#pragma once

#include "core/nn/onnx/onnx_file.h"
#include "core/tasks/segment/network.h"

namespace pupil {

/// From an image of any size to each pixel's class, as stitchedMasks() gives it. Not for objects.
[[nodiscard]] OnnxModel wholeGraphOf(const SegmentationNetwork& network);

} // namespace pupil
