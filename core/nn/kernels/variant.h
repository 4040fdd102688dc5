#pragma once

// What the variants of the kernels share with the code that is compiled for any processor.

#include "core/nn/kernels/kernels.h"

namespace pupil::kernels {

template <int Lanes>
struct Variant {
    static void pack(const Filter& filter, float* packed);
    static void convolve(const Convolution& convolution, const float* packed, const Finish& finish,
                         float* output);
    static void filterGradient(const Convolution& convolution, const float* gradient, float* sums);
    static void moments(const Activations& input, const float* centre, const Gradient& gradient, float* sums);
    static void finish(const Activations& input, const Finish& finish, float* output);
    static void blend(const Activations& input, const Gradient& gradient, const Blend& blend, float* output,
                      float* passed);
    static void pick(const Activations& input, const float* scale, float* output, float* places);
    static void blendPicked(const Activations& input, const Gradient& gradient, const float* places,
                            const Blend& blend, float* output);
    static double spin();
};

using Work = void (*)(const void* context, int64_t item, float* scratch);

[[nodiscard]] int64_t threadCount();

/// Hands items to LibTorch's threads as they come free, so a thread that shares its core with a loader
/// holds nobody up. Each thread has `scratchFloats` of its own, which hold whatever was left there.
void share(int64_t items, int64_t scratchFloats, Work work, const void* context);

} // namespace pupil::kernels
