#pragma once

// What attention shares with its gradient. Queries lie in groups, with a row for each feature and a lane for
// each query. Scores have such a row for each key.

#include "core/nn/kernels/block.h"

namespace pupil::kernels {
namespace {

inline constexpr int groupVectors = 3;
inline constexpr int64_t groupQueries = groupVectors * lanes;
inline constexpr int64_t keysAtOnce = 132;
inline constexpr int together = 4; ///< Keys, or features.
inline constexpr int64_t scoreFloats = keysAtOnce * groupQueries;

struct Head {
    Head(const Attention& attention, int64_t number)
        : batch(number / attention.heads), width(attention.headWidth),
          firstFeature(number % attention.heads * width), allFeatures(attention.heads * width),
          scale(1 / __builtin_sqrtf(static_cast<float>(width))) {}

    [[nodiscard]] const float* token(const Tokens& tokens, int64_t number) const {
        return tokens.first + batch * tokens.batchStep + number * tokens.tokenStep + firstFeature;
    }
    /// In a contiguous array of the shape of `tokens`.
    [[nodiscard]] int64_t placeOf(const Tokens& tokens, int64_t number) const {
        return (batch * tokens.count + number) * allFeatures + firstFeature;
    }

    void intoLane(const float* features, float factor, float* lane) const {
        for (int64_t i = 0; i < width; ++i) {
            lane[i * groupQueries] = features[i] * factor;
        }
    }
    void outOfLane(const float* lane, float factor, float* features) const {
        for (int64_t i = 0; i < width; ++i) {
            features[i] = lane[i * groupQueries] * factor;
        }
    }

    int64_t batch;
    int64_t width;
    int64_t firstFeature;
    int64_t allFeatures;
    float scale;
};

inline void forEachRunOfKeys(const Attention& attention, const auto& visit) {
    const int64_t step = evenPiece(attention.keys.count, keysAtOnce, together);
    for (int64_t run = 0; run * step < attention.keys.count; ++run) {
        visit(pieceOf(attention.keys.count, step, run));
    }
}

/// Copies of two kinds of token for a run of keys, which take twice floats().
struct Keys {
    Keys(const Head& head, Range run, const Tokens& dotted, const Tokens& weighted, float* room)
        : count(run.count), width(head.width), rows(room), columns(room + floats(width)) {
        copyRows(head, run, dotted, rows);
        for (int64_t key = 0; key < count; ++key) {
            const float* features = head.token(weighted, run.first + key);
            for (int64_t feature = 0; feature < width; feature += together) {
                std::memcpy(columns + feature * keysAtOnce + key * together, features + feature,
                            together * sizeof(float));
            }
        }
    }

    static int64_t floats(int64_t width) { return keysAtOnce * width; }

    static void copyRows(const Head& head, Range run, const Tokens& tokens, float* to) {
        for (int64_t key = 0; key < piecesOf(run.count, together) * together; ++key) {
            std::memcpy(to + key * head.width, head.token(tokens, run.first + smaller(key, run.count - 1)),
                        head.width * sizeof(float));
        }
    }

    /// Of each of these rows with each of a group.
    template <int Vectors>
    void dotsWith(const float* left, const float* group, float* scores) const {
        const int64_t depth = width;
        for (int64_t key = 0; key < count; key += together, left += together * depth) {
            Block<together, Vectors> block;
            block.add(
                depth, [&](int i, int64_t step) { return left[i * depth + step]; }, group, groupQueries);
            block.storeTo(scores + key * groupQueries, groupQueries);
        }
    }

    /// group = group * kept + columns x weights.
    template <int Vectors>
    void addWeighted(const float* weights, const std::array<Floats, Vectors>& kept, float* group) const {
        for (int64_t feature = 0; feature < width; feature += together) {
            Block<together, Vectors> block;
            block.loadFrom(group + feature * groupQueries, groupQueries);
#pragma GCC unroll 12
            for (int i = 0; i < together * Vectors; ++i) {
                block.sums[i] *= kept[i % Vectors];
            }
            const float* left = columns + feature * keysAtOnce;
            block.add(
                count, [&](int i, int64_t step) { return left[step * together + i]; }, weights, groupQueries);
            block.storeTo(group + feature * groupQueries, groupQueries);
        }
    }

    int64_t count;
    int64_t width;
    float* rows;    ///< The dotted ones.
    float* columns; ///< The weighted ones, by `together` features and then by key.
};

} // namespace
} // namespace pupil::kernels
