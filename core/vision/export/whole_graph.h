#pragma once

// A classifier as one graph, from an image of any size to its label.

#include "core/nn/onnx/onnx_file.h"
#include "core/vision/classifier.h"

namespace pupil {

/// Whether it reads ordinary images, of 8 bits and with their own colours.
[[nodiscard]] bool canBeWhole(const ModelCard& card);
/// Throws an Error unless it can be.
[[nodiscard]] std::pair<Graph, OnnxEnds> wholeGraphOf(const Classifier& classifier);

} // namespace pupil
