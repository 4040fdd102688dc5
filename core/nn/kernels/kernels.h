#pragma once

// Pupil's own arithmetic for x86 processors, on channels-last 32-bit floats. Each kernel is compiled once
// per vector width. Sums are cut up by shape alone, so the number of threads never changes a result.

#include <cstdint>

namespace pupil::kernels {

inline constexpr int64_t channelStep = 32;    ///< Every number of channels is a multiple of this.
inline constexpr int64_t channelLimit = 2048; ///< For the convolutions.
inline constexpr int64_t tileSide = 4;        ///< Outputs along one side of a Winograd tile.
inline constexpr int64_t tilePoints = 36;     ///< Products per tile and pair of channels.
inline constexpr int64_t rowsPerSum = 512;
inline constexpr int64_t lineFloats = 16; ///< In a cache line.

struct Maps {
    int64_t count = 0;
    int64_t height = 0;
    int64_t width = 0;

    [[nodiscard]] constexpr int64_t rows() const { return count * height * width; }
    [[nodiscard]] constexpr int64_t tilesDown() const { return (height + tileSide - 1) / tileSide; }
    [[nodiscard]] constexpr int64_t tilesAcross() const { return (width + tileSide - 1) / tileSide; }
    [[nodiscard]] constexpr int64_t tiles() const { return count * tilesDown() * tilesAcross(); }
    [[nodiscard]] constexpr Maps pooled() const { return {count, (height + 1) / 2, (width + 1) / 2}; }
};

/// 3 x 3 weights, in any layout. A negative step mirrors them.
struct Filter {
    const float* first;
    int64_t outputs;
    int64_t inputs;
    int64_t outputStep;
    int64_t inputStep;
    int64_t rowStep;
    int64_t columnStep;
};

/// What becomes of a value before it is stored: value * scale + shift + residual, then ReLU. Any may be
/// left out, but scale and shift, which are per channel, go together.
struct Finish {
    const float* scale = nullptr;
    const float* shift = nullptr;
    const float* residual = nullptr;
    bool relu = false;
};

/// A 3 x 3 convolution with a stride and a padding of 1.
struct Convolution {
    Maps maps;
    int64_t inputs;
    int64_t outputs;
    const float* input;
};

[[nodiscard]] constexpr int64_t packedFloats(int64_t inputs, int64_t outputs) {
    return tilePoints * (inputs * outputs + lineFloats);
}

/// Into how many runs of tiles a filter's gradient is cut, so that narrow layers too keep many threads busy.
[[nodiscard]] constexpr int64_t gradientParts(const Convolution& convolution) {
    const int64_t parts = 1 + convolution.maps.tiles() / 200;
    return parts < 16 ? parts : 16;
}

struct Activations {
    Maps maps;
    int64_t channels;
    const float* values;
};

/// The gradient at the output of a Finish. It counts only where `output`, if given, is above zero.
struct Gradient {
    const float* values;
    const float* output;
};

/// gradient * ofGradient + value * ofValue + constant, with each factor per channel.
struct Blend {
    const float* ofGradient;
    const float* ofValue;
    const float* constant;
};

struct Kernels {

    void (*pack)(const Filter& filter, float* packed);
    void (*convolve)(const Convolution& convolution, const float* packed, const Finish& finish,
                     float* output);
    /// Fills gradientParts() arrays of outputs x 3 x 3 x inputs, whose sum is the gradient.
    void (*filterGradient)(const Convolution& convolution, const float* gradient, float* sums);

    /// For each rowsPerSum rows and each channel, the sums of g and of g * (value - centre), where g is the
    /// gradient or, with none, value - centre.
    void (*moments)(const Activations& input, const float* centre, const Gradient& gradient, float* sums);
    void (*finish)(const Activations& input, const Finish& finish, float* output);
    /// `passed`, if given, takes the gradient where it counts and zero elsewhere.
    void (*blend)(const Activations& input, const Gradient& gradient, const Blend& blend, float* output,
                  float* passed);

    /// From 3 x 3 windows at a stride of 2, the value that is largest once multiplied by its channel's
    /// `scale`. `places` takes where in the window it was.
    void (*pick)(const Activations& input, const float* scale, float* output, float* places);
    /// blend(), for a gradient at what pick() took.
    void (*blendPicked)(const Activations& input, const Gradient& gradient, const float* places,
                        const Blend& blend, float* output);

    /// Multiply-adds that touch no memory, on every thread: what benchmarks hold the others against. Gives
    /// their number.
    double (*spin)();
};

/// Null on a processor without AVX2, where LibTorch does everything.
[[nodiscard]] const Kernels* forThisProcessor();
[[nodiscard]] bool processorHasBfloat16();

} // namespace pupil::kernels
