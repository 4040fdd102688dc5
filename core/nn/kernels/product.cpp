// Convolutions and dense layers as one matrix product, whose rows are the windows.

#include "core/nn/kernels/block.h"

namespace pupil::kernels {
namespace {

/// Copies the values `wanted` of some windows into rows that are `rowStep` apart.
void gather(const Windows& windows, Range rows, Range wanted, int64_t rowStep, float* to) {
    const auto& [maps, channels, values] = windows.input;
    const Maps places = windows.maps();
    const int64_t end = wanted.first + wanted.count;
    int64_t x = rows.first % places.width;
    int64_t y = rows.first / places.width % places.height;
    int64_t image = rows.first / places.width / places.height;
    for (int64_t row = 0; row < rows.count; ++row, to += rowStep) {
        constexpr int64_t ahead = 6; // rows this far apart are not foreseen by the processor
        for (int64_t i = wanted.first; windows.arePixels() && row + ahead < rows.count && i < end;
             i += lineFloats) {
            __builtin_prefetch(values + (rows.first + row + ahead) * channels + i);
        }
        const int64_t left = x * windows.stride - windows.padding;
        const int64_t top = y * windows.stride - windows.padding;
        if (smaller(left, top) < 0 || left + windows.side > maps.width || top + windows.side > maps.height) {
            std::memset(to, 0, wanted.count * sizeof(float));
        }
        for (int64_t line = -smaller(top, 0); line < smaller(windows.side, maps.height - top); ++line) {
            const int64_t start = line * windows.side * channels;
            const int64_t first = -smaller(smaller(left, 0) * channels - start, -wanted.first);
            const int64_t last = smaller(start + smaller(windows.side, maps.width - left) * channels, end);
            if (first < last) {
                const int64_t pixel = (image * maps.height + top + line) * maps.width + left;
                std::memcpy(to + first - wanted.first, values + (pixel * channels + first - start),
                            (last - first) * sizeof(float));
            }
        }
        if (++x == places.width) {
            x = 0;
            y = (y + 1) % places.height;
            image += y == 0 ? 1 : 0;
        }
    }
}

struct Product {
    int64_t depth;
    int64_t outputs;
    const float* packed;
    Finish finish;
    float* output;
};

/// `left` holds just these rows.
template <int Vectors>
void multiply(const Product product, const float* left, Range rows, int64_t column) {
    for (int64_t row = 0; row < rows.count; row += blockRows) {
        std::array<const float*, blockRows> starts{};
        for (int i = 0; i < blockRows; ++i) {
            starts[i] = left + smaller(row + i, rows.count - 1) * product.depth;
        }
        Block<blockRows, Vectors> block;
        block.add(
            product.depth, [&](int i, int64_t step) { return starts[i][step]; },
            product.packed + column * product.depth, panel);
#pragma GCC unroll 2
        for (int vector = 0; vector < Vectors; ++vector) {
            const int64_t channel = column + vector * lanes;
            storeFinished<blockRows>(
                [&](int i) { return block.sums[i * Vectors + vector]; }, product.finish,
                {channel, (rows.first + row) * product.outputs + channel, product.outputs, rows.count - row},
                product.output);
        }
    }
}

/// Adds to four rows of `sums`. All three have their own step from row to row.
template <int Vectors>
void addOuter(int64_t rows, const float* left, int64_t leftStep, const float* right, int64_t rightStep,
              float* sums) {
    Block<4, Vectors> block;
    block.loadFrom(sums, rightStep);
    block.add(rows, [&](int i, int64_t step) { return left[step * leftStep + i]; }, right, rightStep);
    block.storeTo(sums, rightStep);
}

} // namespace

template <>
void Variant<lanes>::packProduct(const Weights& weights, float* packed) {
    forEachItem(piecesOf(weights.outputs, panel), 0, [=](int64_t item, float* /*scratch*/) {
        const Range outputs = pieceOf(weights.outputs, panel, item);
        const float* from = weights.first + outputs.first * weights.outputStep;
        float* to = packed + outputs.first * weights.depth;
        for (int64_t step = 0; step < weights.depth; ++step, from += weights.depthStep, to += panel) {
            for (int64_t i = 0; i < panel; ++i) {
                to[i] = i < outputs.count ? from[i * weights.outputStep] : 0;
            }
        }
    });
}

template <>
void Variant<lanes>::product(const Windows& windows, const float* packed, int64_t outputs,
                             const Finish& finish, float* output) {
    const Product product{windows.depth(), outputs, packed, finish, output};
    // A batch of rows, and what it gives, stays in the cache while the weights pass.
    constexpr int64_t cachedFloats = 48 << 10;
    const int64_t rowCount = windows.maps().rows();
    const int64_t batch =
        evenPiece(rowCount, smaller(24 + cachedFloats / (product.depth + outputs / 2), 192), blockRows);
    const int64_t batches = piecesOf(rowCount, batch);
    const int64_t slice = evenPiece(outputs, piecesOf(outputs, piecesOf(4 * threadCount(), batches)), panel);
    const int64_t slices = piecesOf(outputs, slice);
    forEachItem(
        batches * slices, windows.arePixels() ? 0 : batch * product.depth, [=](int64_t item, float* scratch) {
            const Range rows = pieceOf(rowCount, batch, item / slices);
            const Range columns = pieceOf(outputs, slice, item % slices);
            const float* left = scratch;
            if (windows.arePixels()) {
                left = windows.input.values + rows.first * product.depth;
            } else {
                gather(windows, rows, {0, product.depth}, product.depth, scratch);
            }
            for (int64_t column = columns.first; column < columns.first + columns.count; column += panel) {
                (outputs - column > lanes ? multiply<2> : multiply<1>)(product, left, rows, column);
            }
        });
}

template <>
void Variant<lanes>::productGradient(const Windows& windows, const float* gradient, int64_t outputs,
                                     float* sums) {
    constexpr int64_t batch = 96;
    const int64_t parts = gradientParts(windows, outputs);
    const int64_t depth = windows.depth();
    const int64_t inSlice = evenPiece(depth, 192, lanes);
    const int64_t outSlice = evenPiece(outputs, 192, 4);
    const int64_t inSlices = piecesOf(depth, inSlice);
    const int64_t slices = inSlices * piecesOf(outputs, outSlice);
    // An odd number of cache lines keeps the rows out of each other's sets.
    const int64_t inStep = (piecesOf(inSlice, lineFloats) | 1) * lineFloats;
    const int64_t outStep = (piecesOf(outSlice, lineFloats) | 1) * lineFloats;
    const int64_t floats = batch * (inStep + outStep) + outSlice * inStep;
    const Windows slopes{.input = {windows.maps(), outputs, gradient}};

    forEachItem(parts * slices, floats, [=](int64_t item, float* right) {
        const int64_t part = item / slices;
        const int64_t end = (part + 1) * slopes.input.maps.rows() / parts;
        const Range ins = pieceOf(depth, inSlice, item % slices % inSlices);
        const Range outs = pieceOf(outputs, outSlice, item % slices / inSlices);
        float* left = right + batch * inStep;
        float* products = left + batch * outStep;
        std::memset(right, 0, floats * sizeof(float));
        for (int64_t first = part * slopes.input.maps.rows() / parts; first < end; first += batch) {
            const Range rows{.first = first, .count = smaller(batch, end - first)};
            gather(windows, rows, ins, inStep, right);
            gather(slopes, rows, outs, outStep, left);
            for (int64_t c = 0; c < ins.count; c += 3 * lanes) {
                constexpr std::array byVectors{addOuter<1>, addOuter<2>, addOuter<3>};
                const auto add = byVectors[smaller(piecesOf(ins.count - c, lanes), 3) - 1];
                for (int64_t k = 0; k < outs.count; k += 4) {
                    add(rows.count, left + k, outStep, right + c, inStep, products + k * inStep + c);
                }
            }
        }
        for (int64_t k = 0; k < outs.count; ++k) {
            std::memcpy(sums + (part * outputs + outs.first + k) * depth + ins.first, products + k * inStep,
                        ins.count * sizeof(float));
        }
    });
}

} // namespace pupil::kernels
