#pragma once

// Layers that a sequence never fuses. All work in the number type of their input.

#include "core/nn/layers.h"

namespace pupil {

struct ConvolutionShape {
    int64_t in = 0;
    int64_t out = 0;
    int64_t kernel = 1;
    int64_t stride = 1;
    int64_t padding = 0;
    int64_t groups = 1;
    bool withBias = true;
    bool transposed = false; ///< It enlarges, and cannot be exported.
    double spread = 0.02;    ///< The standard deviation that its weights start with.
};

[[nodiscard]] LayerPointer generalConvolution(const ConvolutionShape& shape);

[[nodiscard]] LayerPointer hardSigmoid();
[[nodiscard]] LayerPointer permutation(const std::vector<int64_t>& order);

// These work along the last axis, however many there are.
[[nodiscard]] LayerPointer dense(int64_t in, int64_t out, Activation activation = Activation::None);
/// dense, GELU, dense, under the names fc1 and fc2.
[[nodiscard]] LayerPointer perceptron(int64_t width, int64_t hidden);
/// `onMaps` makes it work along the channels of a map.
[[nodiscard]] LayerPointer layerNorm(int64_t width, double epsilon, bool onMaps = false);

} // namespace pupil
