#pragma once

// Products of bytes, summed in 32 bits. A word holds four. The weights are signed, and the inputs have
// `inputOffset` added.

#include "core/nn/kernels/block.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

namespace pupil::kernels {
namespace {

// addDots() adds to each lane the products of its four bytes in `a` and `b`, and of those in `c` and `d`.
#if defined(__aarch64__)
inline constexpr int inputOffset = 0;
inline Ints addDots(Ints sums, Ints a, Ints b, Ints c, Ints d) {
    const auto bytes = [](Ints words) { return __builtin_bit_cast(int8x16_t, words); };
    return vdotq_s32(vdotq_s32(sums, bytes(a), bytes(b)), bytes(c), bytes(d));
}
#elif PUPIL_LANES == 8
inline constexpr int inputOffset = 128;
inline Ints addDots(Ints sums, Ints a, Ints b, Ints c, Ints d) {
    const auto pairs = [](Ints x, Ints y) {
        return _mm256_maddubs_epi16(__builtin_bit_cast(__m256i, x), __builtin_bit_cast(__m256i, y));
    };
    return sums + __builtin_bit_cast(Ints, _mm256_madd_epi16(_mm256_add_epi16(pairs(a, b), pairs(c, d)),
                                                             _mm256_set1_epi16(1)));
}
#else
inline constexpr int inputOffset = 128;
inline Ints addDots(Ints sums, Ints a, Ints b, Ints c, Ints d) {
    const auto pairs = [](Ints x, Ints y) {
        return _mm512_maddubs_epi16(__builtin_bit_cast(__m512i, x), __builtin_bit_cast(__m512i, y));
    };
    return sums + __builtin_bit_cast(Ints, _mm512_madd_epi16(_mm512_add_epi16(pairs(a, b), pairs(c, d)),
                                                             _mm512_set1_epi16(1)));
}
#endif

/// The words of `left` are in rows, and those of `right` in a panel.
struct Bytes {
    int64_t rows;
    int64_t words;
    const float* left;
    const float* right;
};

inline Ints everywhere(const float* word) {
    int32_t bits = 0;
    std::memcpy(&bits, word, sizeof bits);
    return Ints{} + bits;
}

/// `add(sums, inputs, weights)` takes `Words` words at once.
template <int Rows, int Words>
[[gnu::always_inline]] inline void multiplyBy(const auto& add, const Bytes bytes, Ints* cells) {
    for (int64_t row = 0; row < bytes.rows; row += Rows) {
        std::array<Ints, size_t{2} * Rows> sums{};
#pragma GCC unroll 2
        for (int64_t word = 0; word < bytes.words; word += Words) {
#pragma GCC unroll 12
            for (int i = 0; i < 2 * Rows; ++i) {
                sums[i] = add(sums[i], bytes.left + (row + i / 2) * bytes.words + word,
                              bytes.right + word * panel + i % 2 * lanes);
            }
        }
#pragma GCC unroll 12
        for (int i = 0; i < 2 * Rows; ++i) {
            cells[2 * row + i] = sums[i];
        }
    }
}

inline constexpr int64_t tileRows = 16;

#if PUPIL_LANES == 16
/// Four tiles of sums, from two of inputs and two of weights.
[[gnu::target("amx-tile,amx-int8")]] inline void multiplyTiles(const Bytes bytes, Ints* cells) {
    static constexpr struct {
        std::array<uint8_t, 16> palette{1};
        std::array<uint16_t, 16> rowBytes{64, 64, 64, 64, 64, 64, 64, 64};
        std::array<uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
    } shapes;
    constexpr int64_t panelBytes = panel * sizeof(float);
    const int64_t rowBytes = bytes.words * 4;
    __atomic_signal_fence(__ATOMIC_SEQ_CST); // GCC does not know that tiles touch memory
    _tile_loadconfig(&shapes);
    for (int64_t row = 0; row < bytes.rows; row += 2 * tileRows) {
        _tile_zero(0);
        _tile_zero(1);
        _tile_zero(2);
        _tile_zero(3);
        for (int64_t word = 0; word < bytes.words; word += tileRows) {
            _tile_loadd(4, bytes.left + row * bytes.words + word, rowBytes);
            _tile_loadd(6, bytes.right + word * panel, panelBytes);
            _tile_dpbusd(0, 4, 6);
            _tile_loadd(7, bytes.right + word * panel + lanes, panelBytes);
            _tile_dpbusd(1, 4, 7);
            _tile_loadd(5, bytes.left + (row + tileRows) * bytes.words + word, rowBytes);
            _tile_dpbusd(2, 5, 6);
            _tile_dpbusd(3, 5, 7);
        }
        _tile_stored(0, cells + 2 * row, panelBytes);
        _tile_stored(1, cells + 2 * row + 1, panelBytes);
        _tile_stored(2, cells + 2 * (row + tileRows), panelBytes);
        _tile_stored(3, cells + 2 * (row + tileRows) + 1, panelBytes);
    }
    _tile_release();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
#endif

/// multiply() reads and gives a multiple of so many rows.
constexpr int64_t rowsAtOnce(Dots dots) {
    return dots == Dots::Amx ? 2 * tileRows : blockRows;
}

/// Gives a panel of cells for each row.
[[gnu::noinline]] inline void multiply([[maybe_unused]] Dots dots, const Bytes& bytes, Ints* cells) {
#if PUPIL_LANES == 16
    if (dots == Dots::Amx) {
        return multiplyTiles(bytes, cells);
    }
#endif
#if !defined(__aarch64__)
    if (dots == Dots::Vnni) {
        // Not an intrinsic: a compiler that may use VNNI here may use it anywhere in the function.
        const auto add = [](Ints sums, const float* inputs, const float* weights) {
#if PUPIL_LANES == 8
            asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(everywhere(inputs)), "x"(load(weights)));
#else
            asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(everywhere(inputs)), "v"(load(weights)));
#endif
            return sums;
        };
        return multiplyBy<blockRows, 1>(add, bytes, cells);
    }
#endif
    const auto add = [](Ints sums, const float* inputs, const float* weights) {
        return addDots(sums, everywhere(inputs), bitsOf(load(weights)), everywhere(inputs + 1),
                       bitsOf(load(weights + panel)));
    };
    constexpr int rows = lanes == 8 ? blockRows / 2 : blockRows; // AVX2 has half the registers of the others
    multiplyBy<rows, 2>(add, bytes, cells);
}

} // namespace
} // namespace pupil::kernels
