// Batch norm with the sum, the activation and the pooling that follow it. These only move memory, so each
// kernel does in one pass what would otherwise take several.

#include "core/nn/kernels/finish.h"

namespace pupil::kernels {
namespace {

inline Floats throughRelu(const Gradient& gradient, int64_t at) {
    return load(gradient.output + at) > 0 ? load(gradient.values + at) : Floats{};
}

/// The gradient before the activation, where the norm's input is `value`.
inline Floats counted(const Gradient& gradient, Floats value, int64_t channel, int64_t at) {
    if (gradient.output != nullptr) {
        return throughRelu(gradient, at);
    }
    const Finish& finish = gradient.finish;
    const Floats incoming = load(gradient.values + at);
    return finish.activation == Activation::None
               ? incoming
               : incoming * slopeOf(value * load(finish.scale + channel) + load(finish.shift + channel),
                                    finish.activation);
}

inline Floats blended(const Blend& blend, int64_t channel, Floats gradient, Floats value) {
    return gradient * load(blend.ofGradient + channel) + value * load(blend.ofValue + channel) +
           load(blend.constant + channel);
}

/// Calls `visit(group of rowsPerSum rows, channel, place)` for every vector.
void forEachVector(const Activations& input, const auto& visit) {
    const int64_t rows = input.maps.rows();
    forEachItem(piecesOf(rows, rowsPerSum), 0, [=](int64_t group, float* /*scratch*/) {
        for (int64_t row = group * rowsPerSum; row < smaller(rows, (group + 1) * rowsPerSum); ++row) {
            for (int64_t c = 0; c < input.channels; c += lanes) {
                visit(group, c, row * input.channels + c);
            }
        }
    });
}

struct Pixel {
    int64_t image;
    int64_t y;
    int64_t x;

    [[nodiscard]] int64_t rowIn(const Maps& maps) const { return (image * maps.height + y) * maps.width + x; }
};

void forEachPixel(const Maps& maps, const auto& visit) {
    constexpr int64_t band = 16;
    const int64_t bands = piecesOf(maps.height, band);
    forEachItem(maps.count * bands, 0, [=](int64_t item, float* /*scratch*/) {
        for (int64_t y = item % bands * band; y < smaller(maps.height, (item % bands + 1) * band); ++y) {
            for (int64_t x = 0; x < maps.width; ++x) {
                visit(Pixel{.image = item / bands, .y = y, .x = x});
            }
        }
    });
}

inline Pixel firstIn(const Pixel& window) {
    return {.image = window.image,
            .y = 2 * window.y - smaller(window.y, 1),
            .x = 2 * window.x - smaller(window.x, 1)};
}

/// Names a pixel among those of one window.
inline Floats placeOf(const Pixel& pixel) {
    return Floats{} + static_cast<float>((pixel.y & 3) * 4 + (pixel.x & 3));
}

} // namespace

template <>
void Variant<lanes>::moments(const Activations& input, const float* centre, const Gradient& gradient,
                             float* sums) {
    forEachVector(input, [=](int64_t group, int64_t c, int64_t at) {
        const Floats value = load(input.values + at);
        const Floats offset = value - load(centre + c);
        const Floats weight = gradient.values != nullptr ? counted(gradient, value, c, at) : offset;
        float* first = sums + 2 * group * input.channels + c;
        float* second = first + input.channels;
        store(first, load(first) + weight);
        store(second, load(second) + weight * offset);
    });
}

template <>
void Variant<lanes>::finish(const Activations& input, const Finish& finish, float* output) {
    forEachVector(input, [=](int64_t /*group*/, int64_t c, int64_t at) {
        store(output + at, finished(load(input.values + at), finish, c, at));
    });
}

template <>
void Variant<lanes>::blend(const Activations& input, const Gradient& gradient, const Blend& blend,
                           float* output, float* passed) {
    forEachVector(input, [=](int64_t /*group*/, int64_t c, int64_t at) {
        const Floats value = load(input.values + at);
        const Floats slope = counted(gradient, value, c, at);
        store(output + at, blended(blend, c, slope, value));
        if (passed != nullptr) {
            store(passed + at, slope);
        }
    });
}

template <>
void Variant<lanes>::pick(const Activations& input, const float* scale, float* output, float* places) {
    const Maps pooled = input.maps.pooled();
    forEachPixel(pooled, [=](const Pixel& window) {
        const Pixel first = firstIn(window);
        for (int64_t c = 0; c < input.channels; c += lanes) {
            const Floats factor = load(scale + c);
            Floats best = load(input.values + first.rowIn(input.maps) * input.channels + c);
            Floats place = placeOf(first);
            for (Pixel pixel = first; pixel.y < smaller(input.maps.height, 2 * window.y + 2); ++pixel.y) {
                for (pixel.x = first.x; pixel.x < smaller(input.maps.width, 2 * window.x + 2); ++pixel.x) {
                    const Floats value = load(input.values + pixel.rowIn(input.maps) * input.channels + c);
                    const auto better = (value - best) * factor > 0;
                    best = better ? value : best;
                    place = better ? placeOf(pixel) : place;
                }
            }
            const int64_t at = window.rowIn(pooled) * input.channels + c;
            store(output + at, best);
            store(places + at, place);
        }
    });
}

template <>
void Variant<lanes>::blendPicked(const Activations& input, const Gradient& gradient, const float* places,
                                 const Blend& blend, float* output) {
    const Maps pooled = input.maps.pooled();
    forEachPixel(input.maps, [=](const Pixel& pixel) {
        for (int64_t c = 0; c < input.channels; c += lanes) {
            Floats slope{};
            for (int64_t y = pixel.y / 2; y < smaller(pooled.height, (pixel.y + 3) / 2); ++y) {
                for (int64_t x = pixel.x / 2; x < smaller(pooled.width, (pixel.x + 3) / 2); ++x) {
                    const int64_t window = Pixel{pixel.image, y, x}.rowIn(pooled) * input.channels + c;
                    const Floats value = throughRelu(gradient, window);
                    slope += load(places + window) == placeOf(pixel) ? value : Floats{};
                }
            }
            const int64_t at = pixel.rowIn(input.maps) * input.channels + c;
            store(output + at, blended(blend, c, slope, load(input.values + at)));
        }
    });
}

} // namespace pupil::kernels
