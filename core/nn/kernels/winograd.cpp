// A thread takes a few dozen tiles from the input to the output, so that their points stay in its cache.

#include "core/nn/kernels/block.h"
#include "core/nn/kernels/winograd_transforms.h"

namespace pupil::kernels {
namespace {

constexpr int64_t sliceChannels = 128; ///< More would not stay in the cache, and fewer repeat the transforms.

constexpr std::array<float, channelLimit> zeros{};

/// One matrix for each of the 36 points. The padding keeps them, and their rows, out of each other's
/// cache sets, and lets a block of rows run past the end.
struct Points {
    Points(int64_t rows, int64_t columns)
        : rowStep(columns + lineFloats),
          pointStep((piecesOf(rows, blockRows) * blockRows * rowStep) | lineFloats) {}

    [[nodiscard]] int64_t floats() const { return tilePoints * pointStep; }
    [[nodiscard]] int64_t at(int64_t point, int64_t row, int64_t column) const {
        return point * pointStep + row * rowStep + column;
    }

    int64_t rowStep;
    int64_t pointStep;
};

/// The row of each pixel in and around a tile, or -1 outside the map.
template <int Side>
std::array<int64_t, size_t{Side} * Side> pixelsOf(const Maps& maps, int64_t tile) {
    constexpr int64_t margin = (Side - tileSide) / 2;
    const int64_t left = tile % maps.tilesAcross() * tileSide - margin;
    const int64_t top = tile / maps.tilesAcross() % maps.tilesDown() * tileSide - margin;
    const int64_t image = tile / maps.tilesAcross() / maps.tilesDown();
    std::array<int64_t, size_t{Side} * Side> rows{};
    for (int i = 0; i < Side * Side; ++i) {
        const int64_t y = top + i / Side;
        const int64_t x = left + i % Side;
        const bool inside = y >= 0 && y < maps.height && x >= 0 && x < maps.width;
        rows[i] = inside ? (image * maps.height + y) * maps.width + x : -1;
    }
    return rows;
}

/// Transforms some channels of some tiles into rows of `points`.
template <auto matrix>
void gather(const Activations& from, Range tiles, Range channels, Points layout, float* points) {
    for (int64_t tile = 0; tile < tiles.count; ++tile) {
        const auto rows = pixelsOf<matrix.columns>(from.maps, tiles.first + tile);
        std::array<const float*, rows.size()> pixels{};
        for (size_t i = 0; i < rows.size(); ++i) {
            pixels[i] = rows[i] < 0 ? zeros.data() : from.values + rows[i] * from.channels + channels.first;
        }
        for (int64_t c = 0; c < channels.count; c += lanes) {
            transform<matrix>([&](int i) { return load(pixels[i] + c); },
                              [&](int i, Floats value) { store(points + layout.at(i, tile, c), value); });
        }
    }
}

struct Product {
    int64_t depth;
    int64_t leftRowStep;
    int64_t leftDepthStep;
    int64_t rightDepthStep;
    int64_t resultRowStep;
    bool adds; ///< To what the result holds.
};

/// blockRows x panel cells of left x right.
inline void multiply(const Product product, const float* left, const float* right, float* result) {
    Block<blockRows, 2> block;
    if (product.adds) {
        block.loadFrom(result, product.resultRowStep);
    }
    block.add(
        product.depth,
        [&](int row, int64_t step) { return left[row * product.leftRowStep + step * product.leftDepthStep]; },
        right, product.rightDepthStep);
    block.storeTo(result, product.resultRowStep);
}

/// Packed weights are ordered by point, panel of outputs, input, and output within the panel.
int64_t packedAt(int64_t inputs, int64_t outputs, int64_t point, int64_t output) {
    return point * (inputs * outputs + lineFloats) + output / panel * panel * inputs + output % panel;
}

void scatter(const float* points, Points layout, Range tiles, Range channels, const Convolution& convolution,
             const Finish finish, float* output) {
    for (int64_t tile = 0; tile < tiles.count; ++tile) {
        const auto rows = pixelsOf<tileSide>(convolution.maps, tiles.first + tile);
        for (int64_t c = 0; c < channels.count; c += lanes) {
            std::array<Floats, rows.size()> values;
            transform<intoOutput>([&](int i) { return load(points + layout.at(i, tile, c)); },
                                  [&](int i, Floats value) { values[i] = value; });
            for (size_t i = 0; i < rows.size(); ++i) {
                if (const int64_t at = rows[i] * convolution.outputs + channels.first + c; rows[i] >= 0) {
                    store(output + at, finished(values[i], finish, channels.first + c, at));
                }
            }
        }
    }
}

} // namespace

template <>
void Variant<lanes>::pack(const Filter& filter, float* packed) {
    forEachItem(filter.outputs / panel, 0, [=](int64_t item, float* /*scratch*/) {
        for (int64_t input = 0; input < filter.inputs; ++input) {
            for (int64_t output = item * panel; output < (item + 1) * panel; output += lanes) {
                const float* first = filter.first + output * filter.outputStep + input * filter.inputStep;
                float* to = packed + input * panel;
                transform<intoFilterPoints>(
                    [&](int i) {
                        const float* cell = first + i / 3 * filter.rowStep + i % 3 * filter.columnStep;
                        Floats value{};
#pragma GCC unroll 16
                        for (int lane = 0; lane < lanes; ++lane) {
                            value[lane] = cell[lane * filter.outputStep];
                        }
                        return value;
                    },
                    [&](int i, Floats value) {
                        store(to + packedAt(filter.inputs, filter.outputs, i, output), value);
                    });
            }
        }
    });
}

template <>
void Variant<lanes>::convolve(const Convolution& convolution, const float* packed, const Finish& finish,
                              float* output) {
    // Wide layers have large weights, which more tiles must share, and few tiles, so they are sliced too.
    const int64_t tileCount = convolution.maps.tiles();
    const int64_t batch = evenPiece(tileCount, convolution.inputs <= 128 ? 36 : 66, blockRows);
    const int64_t batches = piecesOf(tileCount, batch);
    int64_t widest = sliceChannels; // no sum crosses a slice, so its width cannot change a result
    while (widest > channelStep && batches * piecesOf(convolution.outputs, widest) < threadCount()) {
        widest /= 2;
    }
    const int64_t slice = smaller(convolution.outputs, widest);
    const int64_t slices = piecesOf(convolution.outputs, slice);
    const Points in(batch, convolution.inputs);
    const Points out(batch, slice);
    const Product product{.depth = convolution.inputs,
                          .leftRowStep = in.rowStep,
                          .leftDepthStep = 1,
                          .rightDepthStep = panel,
                          .resultRowStep = out.rowStep,
                          .adds = false};

    forEachItem(batches * slices, in.floats() + out.floats(), [=](int64_t item, float* points) {
        const Range tiles = pieceOf(tileCount, batch, item / slices);
        const Range outputs = pieceOf(convolution.outputs, slice, item % slices);
        float* products = points + in.floats();
        gather<intoInputPoints>({convolution.maps, convolution.inputs, convolution.input}, tiles,
                                {0, convolution.inputs}, in, points);
        for (int64_t point = 0; point < tilePoints; ++point) {
            for (int64_t k = 0; k < outputs.count; k += panel) {
                const float* weights =
                    packed + packedAt(convolution.inputs, convolution.outputs, point, outputs.first + k);
                for (int64_t row = 0; row < tiles.count; row += blockRows) {
                    multiply(product, points + in.at(point, row, 0), weights,
                             products + out.at(point, row, k));
                }
            }
        }
        scatter(products, out, tiles, outputs, convolution, finish, output);
    });
}

template <>
void Variant<lanes>::filterGradient(const Convolution& convolution, const float* gradient, float* sums) {
    constexpr int64_t batch = 48;
    const int64_t parts = gradientParts(convolution);
    const int64_t inSlice = smaller(convolution.inputs, sliceChannels);
    const int64_t outSlice = smaller(convolution.outputs, sliceChannels);
    const int64_t inSlices = piecesOf(convolution.inputs, inSlice);
    const int64_t slices = inSlices * piecesOf(convolution.outputs, outSlice);
    const Points in(batch, inSlice);
    const Points out(batch, outSlice);
    const Points both(outSlice, inSlice);

    forEachItem(parts * slices, in.floats() + out.floats() + both.floats(), [=](int64_t item, float* points) {
        const int64_t part = item / slices;
        const int64_t begin = part * convolution.maps.tiles() / parts;
        const int64_t end = (part + 1) * convolution.maps.tiles() / parts;
        const Range inputs = pieceOf(convolution.inputs, inSlice, item % slices % inSlices);
        const Range outputs = pieceOf(convolution.outputs, outSlice, item % slices / inSlices);
        float* slopes = points + in.floats();
        float* products = slopes + out.floats();
        for (int64_t first = begin; first < end; first += batch) {
            const Range tiles{.first = first, .count = smaller(batch, end - first)};
            gather<intoInputPoints>({convolution.maps, convolution.inputs, convolution.input}, tiles, inputs,
                                    in, points);
            gather<intoOutput.transposed()>({convolution.maps, convolution.outputs, gradient}, tiles, outputs,
                                            out, slopes);
            const Product product{.depth = tiles.count,
                                  .leftRowStep = 1,
                                  .leftDepthStep = out.rowStep,
                                  .rightDepthStep = in.rowStep,
                                  .resultRowStep = both.rowStep,
                                  .adds = first > begin};
            for (int64_t point = 0; point < tilePoints; ++point) {
                for (int64_t k = 0; k < outputs.count; k += blockRows) {
                    for (int64_t c = 0; c < inputs.count; c += panel) {
                        multiply(product, slopes + out.at(point, 0, k), points + in.at(point, 0, c),
                                 products + both.at(point, k, c));
                    }
                }
            }
        }
        for (int64_t k = 0; k < outputs.count; ++k) {
            float* filter = sums + (part * convolution.outputs + outputs.first + k) * 9 * convolution.inputs;
            for (int64_t c = 0; c < inputs.count; c += lanes) {
                transform<intoFilterPoints.transposed()>(
                    [&](int i) { return load(products + both.at(i, k, c)); },
                    [&](int i, Floats value) {
                        store(filter + i * convolution.inputs + inputs.first + c, value);
                    });
            }
        }
    });
}

} // namespace pupil::kernels
