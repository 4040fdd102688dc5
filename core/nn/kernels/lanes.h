#pragma once

// Vectors of PUPIL_LANES floats. All here has internal linkage: if the linker could merge two variants'
// copies of a function, a processor might be handed instructions that it lacks.

#include "core/nn/kernels/variant.h"

#include <cstring>

namespace pupil::kernels {
namespace {

constexpr int64_t lanes = PUPIL_LANES;
using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Ints = int32_t __attribute__((vector_size(sizeof(Floats))));

inline Floats load(const float* from) {
    Floats value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

inline void store(float* to, Floats value) {
    std::memcpy(to, &value, sizeof value);
}

inline Floats all(float value) {
    return value - Floats{}; // adding zero is not the same for -0, so it would cost an instruction
}

inline Ints bitsOf(Floats value) {
    return __builtin_bit_cast(Ints, value);
}

inline Floats fromBits(Ints bits) {
    return __builtin_bit_cast(Floats, bits);
}

// These two keep a NaN in `value`, so that a run that diverges is seen to.
inline Floats atLeast(Floats value, Floats bound) {
    return bound > value ? bound : value;
}

inline Floats atMost(Floats value, Floats bound) {
    return bound < value ? bound : value;
}

inline Floats magnitude(Floats value) {
    return fromBits(bitsOf(value) & INT32_MAX);
}

inline float sumOf(Floats values) {
    float sum = 0;
    for (int lane = 0; lane < lanes; ++lane) {
        sum += values[lane];
    }
    return sum;
}

/// Adding it rounds a small number to a whole one, which then stands in the low bits.
constexpr float rounder = 3 << 22;

constexpr int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

constexpr int64_t piecesOf(int64_t whole, int64_t piece) {
    return (whole + piece - 1) / piece;
}

struct Range {
    int64_t first;
    int64_t count;
};

/// The last piece may be short.
constexpr Range pieceOf(int64_t whole, int64_t size, int64_t number) {
    return {.first = number * size, .count = smaller(size, whole - number * size)};
}

/// The size, in multiples of `step`, of the fewest equal pieces that are about `most` or smaller.
constexpr int64_t evenPiece(int64_t whole, int64_t most, int64_t step) {
    return piecesOf(piecesOf(whole, piecesOf(whole, most)), step) * step;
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
