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
    static void packProduct(const Weights& weights, float* packed);
    static void product(const Windows& windows, const float* packed, int64_t outputs, const Finish& finish,
                        float* output);
    static void productGradient(const Windows& windows, const float* gradient, int64_t outputs, float* sums);
    static void packInt8(const Weights& weights, const float* balance, float* packed);
    static void productInt8(const Activations& input, const float* packed, int64_t outputs, Dots dots,
                            const Finish& finish, float* output);
    static void depthwise(const Windows& windows, const float* filter, const Finish& finish, float* output);
    static void depthwiseInputGradient(const Windows& windows, const float* mirrored, const float* gradient,
                                       float* output);
    static void depthwiseFilterGradient(const Windows& windows, const float* gradient, float* sums);
    static void attend(const Attention& attention, float* output, float* logTotals);
    static void attentionGradient(const Attention& attention, const AttentionGradient& gradient);
    static void moments(const Activations& input, const float* centre, const Gradient& gradient, float* sums);
    static void finish(const Activations& input, const Finish& finish, float* output);
    static void blend(const Activations& input, const Gradient& gradient, const Blend& blend, float* output,
                      float* passed);
    static void pick(const Activations& input, const float* scale, float* output, float* places);
    static void blendPicked(const Activations& input, const Gradient& gradient, const float* places,
                            const Blend& blend, float* output);
    static double spin();
};

template <int Lanes, class Of = Variant<Lanes>>
inline constexpr Kernels tableOf{Lanes,
                                 Of::pack,
                                 Of::convolve,
                                 Of::filterGradient,
                                 Of::packProduct,
                                 Of::product,
                                 Of::productGradient,
                                 Of::packInt8,
                                 Of::productInt8,
                                 Of::depthwise,
                                 Of::depthwiseInputGradient,
                                 Of::depthwiseFilterGradient,
                                 Of::attend,
                                 Of::attentionGradient,
                                 Of::moments,
                                 Of::finish,
                                 Of::blend,
                                 Of::pick,
                                 Of::blendPicked,
                                 Of::spin};

using Work = void (*)(const void* context, int64_t item, float* scratch);

[[nodiscard]] int64_t threadCount();

/// Hands items to LibTorch's threads as they come free, so a thread that shares its core with a loader
/// holds nobody up. Each thread has `scratchFloats` of its own, which hold whatever was left there.
void share(int64_t items, int64_t scratchFloats, Work work, const void* context);

} // namespace pupil::kernels
