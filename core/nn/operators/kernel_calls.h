#pragma once

// Tensors as the kernels take them.

#include "core/nn/kernels/kernels.h"
#include "core/nn/operators.h"

#include <torch/csrc/autograd/custom_function.h>

namespace pupil::operators {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

inline constexpr int64_t fewPixels = 100; ///< So many rows of outputs do not repay packing the weights.

/// Whether there are kernels that make so many channels of this.
inline bool suitsKernels(const at::Tensor& input, int64_t channels) {
    return input.is_cpu() && input.scalar_type() == at::kFloat && input.numel() > 0 &&
           kernels::forThisProcessor(channels) != nullptr;
}

inline const kernels::Kernels& own(int64_t channels) {
    return *kernels::forThisProcessor(channels);
}

inline at::Tensor channelsLast(const at::Tensor& maps) {
    return maps.defined() ? maps.contiguous(at::MemoryFormat::ChannelsLast) : maps;
}

inline float* floats(const at::Tensor& tensor) {
    return tensor.defined() ? tensor.data_ptr<float>() : nullptr;
}

inline kernels::Maps mapsOf(const at::Tensor& maps) {
    return {.count = maps.size(0), .height = maps.size(2), .width = maps.size(3)};
}

inline kernels::Activations activationsOf(const at::Tensor& maps) {
    return {.maps = mapsOf(maps), .channels = maps.size(1), .values = floats(maps)};
}

inline at::Tensor emptyMaps(const kernels::Maps& maps, int64_t channels) {
    return at::empty({maps.count, channels, maps.height, maps.width}, at::kFloat,
                     at::MemoryFormat::ChannelsLast);
}

/// The convolution and what follows as one kernel, in a pass with packed weights. Undefined if none suits.
[[nodiscard]] at::Tensor convolvePacked(const at::Tensor& input, const ConvFilter& filter,
                                        const kernels::Finish& finish, PackedWeights& packed);

} // namespace pupil::operators
