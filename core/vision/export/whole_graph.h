#pragma once

// A classifier as one graph, from an image of any size to its label.

#include "core/nn/onnx/onnx_file.h"
#include "core/vision/classifier.h"

namespace pupil {

[[nodiscard]] OnnxModel wholeGraphOf(const Classifier& classifier);

} // namespace pupil
