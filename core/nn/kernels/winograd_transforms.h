#pragma once

// Winograd's F(4 x 4, 3 x 3), as Lavin and Gray (2015) apply it to networks: a tile of the output is
// Y = At [(G g Gt) * (Bt d B)] A, with 36 products in place of 144. The matrices interpolate at 0, +-a, +-b
// and infinity. With a and b the square roots of a half and of two they round less than with 1 and 2.

#include "core/nn/kernels/lanes.h"

#include <array>
#include <numbers>

namespace pupil::kernels {
namespace {

template <int Rows, int Columns>
struct Matrix {
    static constexpr int rows = Rows;
    static constexpr int columns = Columns;
    std::array<std::array<float, Columns>, Rows> cells;

    [[nodiscard]] constexpr Matrix<Columns, Rows> transposed() const {
        Matrix<Columns, Rows> result{};
        for (int i = 0; i < Rows * Columns; ++i) {
            result.cells[i % Columns][i / Columns] = cells[i / Columns][i % Columns];
        }
        return result;
    }
};

constexpr float b = std::numbers::sqrt2_v<float>;
constexpr float a = b / 2;

constexpr Matrix<6, 6> intoInputPoints{{{{1, 0, -2.5F, 0, 1, 0},
                                         {0, -b, -2, a, 1, 0},
                                         {0, b, -2, -a, 1, 0},
                                         {0, -a, -0.5F, b, 1, 0},
                                         {0, a, -0.5F, -b, 1, 0},
                                         {0, 1, 0, -2.5F, 0, 1}}}};

constexpr Matrix<6, 3> intoFilterPoints{{{{1, 0, 0},
                                          {-2.F / 3, -b / 3, -1.F / 3},
                                          {-2.F / 3, b / 3, -1.F / 3},
                                          {1.F / 6, b / 6, 1.F / 3},
                                          {1.F / 6, -b / 6, 1.F / 3},
                                          {0, 0, 1}}}};

constexpr Matrix<4, 6> intoOutput{{{{1, 1, 1, 1, 1, 0},
                                    {0, a, -a, b, -b, 0},
                                    {0, 0.5F, 0.5F, 2, 2, 0},
                                    {0, a / 2, -a / 2, 2 * b, -2 * b, 1}}}};

/// Once unrolled, the zeros and ones of the matrix cost nothing.
template <auto matrix>
[[gnu::always_inline]] inline Floats rowTimes(int row, const std::array<Floats, matrix.columns>& values) {
    Floats sum = -Floats{};
#pragma GCC unroll 6
    for (int i = 0; i < matrix.columns; ++i) {
        if (matrix.cells[row][i] != 0) {
            sum += matrix.cells[row][i] * values[i];
        }
    }
    return sum;
}

/// M X Mt. `read` and `write` number the cells of a square row by row.
template <auto matrix>
[[gnu::always_inline]] inline void transform(const auto& read, const auto& write) {
    std::array<std::array<Floats, matrix.columns>, matrix.rows> half;
#pragma GCC unroll 6
    for (int x = 0; x < matrix.columns; ++x) {
        std::array<Floats, matrix.columns> column;
#pragma GCC unroll 6
        for (int y = 0; y < matrix.columns; ++y) {
            column[y] = read(y * matrix.columns + x);
        }
#pragma GCC unroll 6
        for (int y = 0; y < matrix.rows; ++y) {
            half[y][x] = rowTimes<matrix>(y, column);
        }
    }
#pragma GCC unroll 6
    for (int y = 0; y < matrix.rows; ++y) {
#pragma GCC unroll 6
        for (int x = 0; x < matrix.rows; ++x) {
            write(y * matrix.rows + x, rowTimes<matrix>(x, half[y]));
        }
    }
}

} // namespace
} // namespace pupil::kernels
