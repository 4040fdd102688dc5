#pragma once

// Pupil's own arithmetic for x86 and Arm processors, on channels-last 32-bit floats. Each kernel is compiled
// once per vector width. Sums are cut up by shape alone, so the number of threads never changes a result.

#include "core/nn/kernels/activation.h"

#include <cstdint>

namespace pupil::kernels {

inline constexpr int64_t channelStep = 32;    ///< Divides the channels for Winograd, and the depth for int8.
inline constexpr int64_t channelLimit = 2048; ///< For Winograd.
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

/// What becomes of a value before it is stored: value * scale + shift + residual, then the activation. Any
/// may be left out. Scale and shift are per channel.
struct Finish {
    const float* scale = nullptr;
    const float* shift = nullptr;
    const float* residual = nullptr;
    Activation activation = Activation::None;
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

/// The gradient at the output of a Finish, other than a GELU. A ReLU after a residual or pooling needs
/// `output`.
struct Gradient {
    const float* values = nullptr;
    const float* output = nullptr;
    Finish finish;
};

/// The square windows that a convolution reads. A matrix is a map of one column, in windows of one pixel.
struct Windows {
    Activations input;
    int64_t side = 1;
    int64_t stride = 1;
    int64_t padding = 0;

    [[nodiscard]] constexpr int64_t along(int64_t pixels) const {
        return (pixels + 2 * padding - side) / stride + 1;
    }
    [[nodiscard]] constexpr Maps maps() const {
        return {input.maps.count, along(input.maps.height), along(input.maps.width)};
    }
    [[nodiscard]] constexpr int64_t depth() const { return side * side * input.channels; }
    [[nodiscard]] constexpr bool arePixels() const { return side == 1 && stride == 1 && padding == 0; }
};

/// For each output, a factor for each value of a window, in the order of rows, columns and channels.
struct Weights {
    const float* first;
    int64_t outputs;
    int64_t depth;
    int64_t outputStep;
    int64_t depthStep;
};

/// Packed weights have so many outputs, whatever the width of a vector.
[[nodiscard]] constexpr int64_t paddedOutputs(int64_t outputs) {
    return (outputs + channelStep - 1) / channelStep * channelStep;
}

/// In floats: the weights, a scale and an offset for each output, and a factor for each input.
[[nodiscard]] constexpr int64_t packedInt8Floats(int64_t outputs, int64_t depth) {
    return paddedOutputs(outputs) * (depth / 4 + 2) + depth;
}

/// Into how many runs of rows a product's weight gradient is cut.
[[nodiscard]] constexpr int64_t gradientParts(const Windows& windows, int64_t outputs) {
    const int64_t byRows = 1 + windows.maps().rows() / 512;
    const int64_t bySize = 1 + (int64_t{1} << 19) / (outputs * windows.depth());
    const int64_t parts = byRows < bySize ? byRows : bySize;
    return parts < 32 ? parts : 32;
}

inline constexpr int64_t depthwiseBand = 28; ///< Rows of the output that a thread takes at once.

/// Batches x tokens x (heads x headWidth), of which only the last must be contiguous.
struct Tokens {
    const float* first;
    int64_t count;
    int64_t batchStep;
    int64_t tokenStep;
};

struct Attention {
    int64_t batches;
    int64_t heads;
    int64_t headWidth; ///< A multiple of 4.
    Tokens queries;
    Tokens keys;
    Tokens values;
};

/// All are contiguous.
struct AttentionGradient {
    const float* output;
    const float* logTotals; ///< Of the softmax, as batches x heads x queries.
    const float* ofOutput;
    float* ofQueries;
    float* ofKeys;
    float* ofValues;
};

/// gradient * ofGradient + value * ofValue + constant, with each factor per channel.
struct Blend {
    const float* ofGradient;
    const float* ofValue;
    const float* constant;
};

/// The instructions that multiply bytes, slowest first. All give the same sums.
enum class Dots { Plain, Vnni, Amx };

struct Kernels {
    int64_t lanes; ///< Must divide the channels that a kernel gives, and a quarter of the depth in int8.

    void (*pack)(const Filter& filter, float* packed);
    void (*convolve)(const Convolution& convolution, const float* packed, const Finish& finish,
                     float* output);
    /// Fills gradientParts() arrays of outputs x 3 x 3 x inputs, whose sum is the gradient.
    void (*filterGradient)(const Convolution& convolution, const float* gradient, float* sums);

    void (*packProduct)(const Weights& weights, float* packed); ///< Into paddedOutputs() x depth.
    void (*product)(const Windows& windows, const float* packed, int64_t outputs, const Finish& finish,
                    float* output);
    /// Fills gradientParts() arrays of outputs x depth, whose sum is the gradient.
    void (*productGradient)(const Windows& windows, const float* gradient, int64_t outputs, float* sums);

    /// channelStep divides the outputs, and the weights of each are contiguous. They are divided by
    /// `balance`, and the inputs multiplied.
    void (*packInt8)(const Weights& weights, const float* balance, float* packed);
    void (*productInt8)(const Activations& input, const float* packed, int64_t outputs, Dots dots,
                        const Finish& finish, float* output);

    /// The side is 3, 5 or 7, the padding half of it, and the stride 1 or 2. The filter is side x side x
    /// channels.
    void (*depthwise)(const Windows& windows, const float* filter, const Finish& finish, float* output);
    /// `mirrored` is the filter upside down and from right to left.
    void (*depthwiseInputGradient)(const Windows& windows, const float* mirrored, const float* gradient,
                                   float* output);
    /// Adds to a filter for each image and depthwiseBand. Their sum is the gradient.
    void (*depthwiseFilterGradient)(const Windows& windows, const float* gradient, float* sums);

    /// The output is contiguous, in the shape of the queries. `logTotals` is as in AttentionGradient.
    void (*attend)(const Attention& attention, float* output, float* logTotals);
    /// channelStep divides the width of a head.
    void (*attentionGradient)(const Attention& attention, const AttentionGradient& gradient);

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

/// The widest that this processor has whose lanes divide `channels`. Null if there is none, as without AVX2
/// or Arm's dot products: LibTorch does the work then.
[[nodiscard]] const Kernels* forThisProcessor(int64_t channels = channelStep);
[[nodiscard]] Dots fastestDots(const Kernels& variant);
[[nodiscard]] bool processorHasBfloat16();

} // namespace pupil::kernels
