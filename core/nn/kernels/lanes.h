#pragma once

// Vectors of PUPIL_LANES floats. All here has internal linkage: if the linker could merge two variants'
// copies of a function, a processor might be handed instructions that it lacks.

#include "core/nn/kernels/variant.h"

#include <cstring>

namespace pupil::kernels {
namespace {

constexpr int64_t lanes = PUPIL_LANES;
using Floats = float __attribute__((vector_size(lanes * sizeof(float))));

inline Floats load(const float* from) {
    Floats value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

inline void store(float* to, Floats value) {
    std::memcpy(to, &value, sizeof value);
}

constexpr int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

constexpr int64_t piecesOf(int64_t whole, int64_t piece) {
    return (whole + piece - 1) / piece;
}

/// `at` is the value's place in the whole output. NaN stays NaN, so that a run that diverges is seen to.
inline Floats finished(Floats value, const Finish& finish, int64_t channel, int64_t at) {
    if (finish.scale != nullptr) {
        value = value * load(finish.scale + channel) + load(finish.shift + channel);
    }
    if (finish.residual != nullptr) {
        value += load(finish.residual + at);
    }
    if (finish.relu) {
        value = value < 0 ? Floats{} : value;
    }
    return value;
}

template <class Function>
void forEachItem(int64_t items, int64_t scratchFloats, const Function& function) {
    share(
        items, scratchFloats,
        [](const void* context, int64_t item, float* scratch) {
            // A copy, which the compiler knows that no store can change.
            const Function own = *static_cast<const Function*>(context);
            own(item, scratch);
        },
        &function);
}

} // namespace
} // namespace pupil::kernels
