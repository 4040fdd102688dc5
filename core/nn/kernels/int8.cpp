// A dense layer in 8 bits, with no calibration. A few inputs of a transformer's layers are many times the
// size of the others, and would leave those no digits. So inputs and weights are both turned by a Hadamard
// matrix, which spreads each value over many and leaves their products as they were (Ashkboos and others,
// 2024).
//
// AVX2 adds products of bytes in 16 bits. Each output's weights are scaled so that no four of them can
// overflow there. The whole numbers, and so their sums, are the same on every processor.

#include "core/nn/kernels/dots.h"

#include <utility>

namespace pupil::kernels {
namespace {

/// Each lane gets the value of the one whose number differs in that bit.
template <int Bit, int... Lane>
inline Floats swapped(Floats value, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(value, value, (Lane ^ Bit)...);
}

template <int Bit, int... Lane>
inline Floats turnedWithin(Floats value, std::integer_sequence<int, Lane...> order) {
    if constexpr (Bit < lanes) {
        const Floats signs{((Lane & Bit) != 0 ? -1.F : 1.F)...};
        return turnedWithin<2 * Bit>(value * signs + swapped<Bit>(value, order), order);
    }
    return value;
}

constexpr auto laneOrder = std::make_integer_sequence<int, lanes>();

float largestOf(Floats values) {
    float largest = 0;
    for (int lane = 0; lane < lanes; ++lane) {
        largest = values[lane] > largest ? values[lane] : largest;
    }
    return largest;
}

constexpr int64_t turnedAtOnce(int64_t depth) {
    return depth % 128 == 0 ? 128 : channelStep;
}

/// Multiplies by the factors, and then each run by a Hadamard matrix. Gives the largest magnitude, or NaN.
template <int Vectors>
float turn(const float* from, const float* factors, int64_t depth, float* to) {
    Floats largest{};
    Floats zeros{};
    for (int64_t first = 0; first < depth; first += Vectors * lanes) {
        std::array<Floats, Vectors> run;
#pragma GCC unroll 32
        for (int i = 0; i < Vectors; ++i) {
            run[i] = turnedWithin<1>(load(from + first + i * lanes) * load(factors + first + i * lanes),
                                     laneOrder);
        }
#pragma GCC unroll 5
        for (int bit = 1; bit < Vectors; bit *= 2) {
#pragma GCC unroll 32
            for (int i = 0; i < Vectors; ++i) {
                if ((i & bit) == 0) {
                    const Floats difference = run[i] - run[i + bit];
                    run[i] += run[i + bit];
                    run[i + bit] = difference;
                }
            }
        }
#pragma GCC unroll 32
        for (int i = 0; i < Vectors; ++i) {
            largest = atLeast(largest, magnitude(run[i]));
            store(to + first + i * lanes, run[i]);
        }
        zeros += run[0] * 0;
    }
    return largestOf(largest) + sumOf(zeros);
}

float turn(const float* from, const float* factors, int64_t depth, float* to) {
    return (turnedAtOnce(depth) == channelStep ? turn<channelStep / lanes> : turn<128 / lanes>)(from, factors,
                                                                                                depth, to);
}

/// A word has a byte from each quarter of the row, so that no value changes its lane. Gives the sum of the
/// whole numbers.
float roundInto(const float* row, int64_t depth, float factor, int offset, float* words) {
    using Words = uint32_t __attribute__((vector_size(sizeof(Floats))));
    Floats sums{};
    for (int64_t i = 0; i < depth / 4; i += lanes) {
        Words bytes{};
#pragma GCC unroll 4
        for (int quarter = 0; quarter < 4; ++quarter) {
            const Floats shifted = load(row + quarter * (depth / 4) + i) * factor + rounder;
            bytes |= __builtin_bit_cast(Words, (bitsOf(shifted) + offset) & 255) << (8 * quarter);
            sums += shifted - rounder;
        }
        store(words + i, __builtin_bit_cast(Floats, bytes));
    }
    return sumOf(sums);
}

/// The most that weights of one sign give among the four that share 16 bits: two bytes of two words.
float largestFour(const float* row, int64_t depth) {
    Floats largest{};
    for (const float* half : {row, row + depth / 2}) {
        for (int64_t i = 0; i < depth / 4; i += lanes) {
            for (const float sign : {-1.F, 1.F}) {
                const Floats two = atLeast(sign * load(half + i), Floats{}) +
                                   atLeast(sign * load(half + depth / 4 + i), Floats{});
                largest = atLeast(largest, two + swapped<1>(two, laneOrder));
            }
        }
    }
    return largestOf(largest);
}

/// Where the parts of packed weights begin.
struct Layout {
    Layout(int64_t outputs, int64_t depth)
        : scales(paddedOutputs(outputs) * (depth / 4)), offsets(scales + paddedOutputs(outputs)),
          factors(offsets + paddedOutputs(outputs)) {}

    int64_t scales;
    int64_t offsets;
    int64_t factors;
};

} // namespace

template <>
void Variant<lanes>::packInt8(const Weights& weights, const float* balance, float* packed) {
    const int64_t depth = weights.depth;
    const Layout layout(weights.outputs, depth);
    float* factors = packed + layout.factors;
    for (uint32_t i = 0; i < depth; ++i) {
        // Scattered signs, or what all inputs have in common would be turned into one large value.
        const uint32_t hash = i * i * 0x9E3779B1U + i * 0x85EBCA6BU;
        factors[i] = (hash >> 31) != 0 ? -balance[i] : balance[i];
    }
    forEachItem(weights.outputs / panel, 3 * depth, [=](int64_t item, float* row) {
        float* inverses = row + depth;
        float* words = inverses + depth;
        for (int64_t i = 0; i < depth; i += lanes) {
            store(inverses + i, 1 / load(factors + i));
        }
        for (int64_t output = item * panel; output < (item + 1) * panel; ++output) {
            const float spoilt = 0 * turn(weights.first + output * weights.outputStep, inverses, depth, row);
            constexpr float limit = 126; // rounding adds at most 2, and 128 x 255 fits
            const float scale = largestFour(row, depth) / limit + 1e-30F + spoilt;
            const float sum = roundInto(row, depth, 1 / scale, 0, words);
            packed[layout.scales + output] = scale / static_cast<float>(turnedAtOnce(depth));
            packed[layout.offsets + output] = inputOffset * sum;
            for (int64_t word = 0; word < depth / 4; ++word) {
                std::memcpy(packed + (item * (depth / 4) + word) * panel + output % panel, words + word,
                            sizeof(float));
            }
        }
    });
}

template <>
void Variant<lanes>::productInt8(const Activations& input, const float* packed, int64_t outputs, Dots dots,
                                 const Finish& finish, float* output) {
    const int64_t depth = input.channels;
    const int64_t words = depth / 4;
    const Layout layout(outputs, depth);
    constexpr int64_t mostRows = 64;
    const int64_t batch = evenPiece(input.maps.rows(), 48, rowsAtOnce(dots));
    forEachItem(
        piecesOf(input.maps.rows(), batch), depth + batch * (words + 1), [=](int64_t item, float* turned) {
            const Range rows = pieceOf(input.maps.rows(), batch, item);
            float* left = turned + depth;
            float* scales = left + batch * words;
            for (int64_t row = 0; row < rows.count; ++row) {
                const float* values = input.values + (rows.first + row) * depth;
                scales[row] = turn(values, packed + layout.factors, depth, turned) / 127 + 1e-30F;
                roundInto(turned, depth, 1 / scales[row], inputOffset, left + row * words);
            }
            for (int64_t column = 0; column < outputs; column += panel) {
                std::array<Ints, 2 * mostRows> cells;
                multiply(dots, {rows.count, words, left, packed + column * words}, cells.data());
                for (int64_t row = 0; row < rows.count; row += blockRows) {
                    for (int64_t vector = 0; vector < 2; ++vector) {
                        const int64_t c = column + vector * lanes;
                        const Floats scale = load(packed + layout.scales + c);
                        const Ints offset = __builtin_convertvector(load(packed + layout.offsets + c), Ints);
                        storeFinished<blockRows>(
                            [&](int64_t i) {
                                const Ints cell = cells[2 * (row + i) + vector] - offset;
                                return __builtin_convertvector(cell, Floats) * scale * scales[row + i];
                            },
                            finish, {c, (rows.first + row) * outputs + c, outputs, rows.count - row}, output);
                    }
                }
            }
        });
}

} // namespace pupil::kernels
