#pragma once

// A part of a matrix product that fits the registers.

#include "core/nn/kernels/finish.h"

#include <array>

namespace pupil::kernels {
namespace {

inline constexpr int blockRows = 6; ///< With two vectors each, they fill the registers of AVX2.
inline constexpr int64_t panel = 2 * lanes;

template <int Rows, int Vectors>
struct Block {
    /// left(row, step) x right, whose rows are `rightStep` apart.
    [[gnu::always_inline]] void add(int64_t depth, const auto& left, const float* right, int64_t rightStep) {
#pragma GCC unroll 4
        for (int64_t step = 0; step < depth; ++step, right += rightStep) {
#pragma GCC unroll 24
            for (int i = 0; i < Rows * Vectors; ++i) {
                sums[i] += left(i / Vectors, step) * load(right + i % Vectors * lanes);
            }
        }
    }

    [[gnu::always_inline]] void loadFrom(const float* from, int64_t rowStep) {
#pragma GCC unroll 24
        for (int i = 0; i < Rows * Vectors; ++i) {
            sums[i] = load(from + i / Vectors * rowStep + i % Vectors * lanes);
        }
    }

    [[gnu::always_inline]] void storeTo(float* to, int64_t rowStep) const {
#pragma GCC unroll 24
        for (int i = 0; i < Rows * Vectors; ++i) {
            store(to + i / Vectors * rowStep + i % Vectors * lanes, sums[i]);
        }
    }

    std::array<Floats, size_t{Rows} * Vectors> sums{};
};

} // namespace
} // namespace pupil::kernels
