#pragma once

// Weights in 8 bits, for smaller files. The arithmetic stays in 32.

#include "core/nn/graph.h"

namespace pupil {

class Layer;

/// Rounds each output's weights in its dense layers and convolutions to 255 levels. Depthwise ones are few
/// and touchy, and stay.
void roundToInt8(Layer& layer);
/// Stores as bytes the weights that lose nothing by that.
void storeAsInt8(Graph& graph);

} // namespace pupil
