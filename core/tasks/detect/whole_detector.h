#pragma once

#include "core/nn/onnx/onnx_file.h"
#include "core/tasks/detect/network.h"

namespace pupil {

/// From an image of any size to its objects, as a Finder finds them.
[[nodiscard]] OnnxModel wholeGraphOf(const DetectionNetwork& network, double threshold);

} // namespace pupil
