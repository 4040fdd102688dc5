#pragma once

// Activations, and what else happens to a value on its way to memory.

#include "core/nn/kernels/lanes.h"

#include <array>
#include <numbers>

namespace pupil::kernels {
namespace {

/// Never so small that products with it become subnormal, which is slow.
inline Floats exponential(Floats x) {
    x = atMost(atLeast(x, all(-60)), all(60));
    const Floats shifted = x * std::numbers::log2e_v<float> + rounder;
    const Floats rest = x - (shifted - rounder) * std::numbers::ln2_v<float>;
    Floats series = all(1.F / 720);
    for (const float factor : std::array{1.F / 120, 1.F / 24, 1.F / 6, 0.5F, 1.F, 1.F}) {
        series = series * rest + factor;
    }
    return series * fromBits(((bitsOf(shifted) + 127) & 255) << 23);
}

/// By formula 7.1.28 of Abramowitz and Stegun for the error function.
inline Floats gelu(Floats x) {
    const Floats size = magnitude(x);
    const Floats z = atMost(size * (std::numbers::sqrt2_v<float> / 2), all(6));
    Floats power = all(0.0000430638F);
    for (const float factor :
         std::array{0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.F}) {
        power = power * z + factor;
    }
    for (int i = 0; i < 4; ++i) {
        power *= power;
    }
    return atLeast(x, Floats{}) - size * 0.5F / power;
}

[[gnu::always_inline]] inline Floats activated(Floats x, Activation activation) {
    switch (activation) {
    case Activation::Relu:
        return atLeast(x, Floats{});
    case Activation::HardSwish:
        return x * atMost(atLeast(x * (1.F / 6) + 0.5F, Floats{}), all(1));
    case Activation::Swish:
        return x / (1 + exponential(-x));
    case Activation::Gelu:
        return gelu(x);
    case Activation::None:
        break;
    }
    return x;
}

/// Of a ReLU, a hard swish or a swish.
[[gnu::always_inline]] inline Floats slopeOf(Floats x, Activation activation) {
    if (activation == Activation::Relu) {
        return x > 0 ? all(1) : Floats{};
    }
    if (activation == Activation::HardSwish) {
        const Floats bent = x < 3 ? x * (1.F / 3) + 0.5F : all(1);
        return x > -3 ? bent : Floats{};
    }
    const Floats sigmoid = 1 / (1 + exponential(-x));
    return sigmoid * (1 + x * (1 - sigmoid));
}

/// `at` is the value's place in the whole output.
[[gnu::always_inline]] inline Floats finished(Floats value, const Finish& finish, int64_t channel,
                                              int64_t at) {
    if (finish.scale != nullptr) {
        value *= load(finish.scale + channel);
    }
    if (finish.shift != nullptr) {
        value += load(finish.shift + channel);
    }
    if (finish.residual != nullptr) {
        value += load(finish.residual + at);
    }
    return activated(value, finish.activation);
}

/// Where some vectors of one channel go: the first to `at`, and each next `step` further.
struct Column {
    int64_t channel;
    int64_t at;
    int64_t step;
    int64_t count;
};

/// Finishes and stores `valueAt(i)`. Each step is decided once for all of them, which stay in registers.
template <int Count>
[[gnu::always_inline]] inline void storeFinished(const auto& valueAt, const Finish& finish,
                                                 const Column& column, float* output) {
    const Floats scale = finish.scale != nullptr ? load(finish.scale + column.channel) : all(1);
    const Floats shift = finish.shift != nullptr ? load(finish.shift + column.channel) : Floats{};
    const auto storeAll = [&](Activation activation) __attribute__((always_inline)) {
#pragma GCC unroll 8
        for (int i = 0; i < Count; ++i) {
            if (const int64_t at = column.at + i * column.step; i < column.count) {
                const Floats value = valueAt(i) * scale + shift;
                store(output + at,
                      activated(finish.residual != nullptr ? value + load(finish.residual + at) : value,
                                activation));
            }
        }
    };
    switch (finish.activation) {
    case Activation::None:
        return storeAll(Activation::None);
    case Activation::Relu:
        return storeAll(Activation::Relu);
    case Activation::HardSwish:
        return storeAll(Activation::HardSwish);
    case Activation::Swish:
        return storeAll(Activation::Swish);
    case Activation::Gelu:
        return storeAll(Activation::Gelu);
    }
}

} // namespace
} // namespace pupil::kernels
