// The scores are worked out again, a few keys at a time.

#include "core/nn/kernels/attention_parts.h"

namespace pupil::kernels {
namespace {

/// Of groupQueries queries.
struct Slopes {
    Slopes(float* room, int64_t width)
        : queries(room), ofOutput(queries + width * groupQueries), ofQueries(ofOutput + width * groupQueries),
          logTotal(ofQueries + width * groupQueries), mean(logTotal + groupQueries) {}

    static int64_t floats(int64_t width) { return (3 * width + 2) * groupQueries; }

    float* queries;
    float* ofOutput;
    float* ofQueries;
    float* logTotal;
    float* mean; ///< Of the gradient at the softmax's output, weighted by that.
};

/// Leaves the softmax's output in `weights`, and the gradient at its input in `ofScores`.
template <int Vectors>
void passBack(const Keys& keys, const float* values, const Slopes group, float* weights, float* ofScores) {
    keys.dotsWith<Vectors>(keys.rows, group.queries, weights);
    keys.dotsWith<Vectors>(values, group.ofOutput, ofScores);
    std::array<Floats, Vectors> ones;
    for (int i = 0; i < Vectors; ++i) {
        const Floats logTotal = load(group.logTotal + i * lanes);
        const Floats mean = load(group.mean + i * lanes);
        for (int64_t at = i * lanes, end = keys.count * groupQueries; at < end; at += groupQueries) {
            const Floats weight = exponential(load(weights + at) - logTotal);
            store(weights + at, weight);
            store(ofScores + at, weight * (load(ofScores + at) - mean));
        }
        ones[i] = all(1);
    }
    keys.addWeighted<Vectors>(ofScores, ones, group.ofQueries);
}

/// Adds to a row for each key the tokens of some queries, each times its score.
void addToKeys(const Keys& keys, const float* scores, const float* tokens, int64_t tokenStep, int64_t count,
               float* sums) {
    const int64_t width = keys.width;
    for (int64_t key = 0; key < keys.count; key += blockRows) {
        const float* left = scores + key * groupQueries;
        for (int64_t feature = 0; feature < width; feature += panel) {
            Block<blockRows, 2> block;
            block.loadFrom(sums + key * width + feature, width);
            block.add(
                count, [&](int i, int64_t query) { return left[i * groupQueries + query]; }, tokens + feature,
                tokenStep);
            block.storeTo(sums + key * width + feature, width);
        }
    }
}

} // namespace

template <>
void Variant<lanes>::attentionGradient(const Attention& attention, const AttentionGradient& gradient) {
    const int64_t width = attention.headWidth;
    const Tokens queries = attention.queries;
    const int64_t keyFloats = 2 * scoreFloats + 5 * Keys::floats(width);
    const int64_t floats = keyFloats + piecesOf(queries.count, groupQueries) * Slopes::floats(width);

    forEachItem(attention.batches * attention.heads, floats, [=](int64_t item, float* weights) {
        const Head head(attention, item);
        float* ofScores = weights + scoreFloats;
        float* values = ofScores + scoreFloats;
        float* ofKeys = values + Keys::floats(width);
        float* ofValues = ofKeys + Keys::floats(width);
        const auto groupOf = [&](int64_t query) {
            return Slopes(weights + keyFloats + query / groupQueries * Slopes::floats(width), width);
        };
        std::memset(weights, 0, floats * sizeof(float));
        for (int64_t query = 0; query < queries.count; ++query) {
            const Slopes group = groupOf(query);
            const int64_t lane = query % groupQueries;
            const int64_t at = head.placeOf(queries, query);
            head.intoLane(head.token(queries, query), head.scale, group.queries + lane);
            head.intoLane(gradient.ofOutput + at, 1, group.ofOutput + lane);
            group.logTotal[lane] = gradient.logTotals[item * queries.count + query];
            Floats products{};
            for (int64_t i = at; i < at + width; i += lanes) {
                products += load(gradient.ofOutput + i) * load(gradient.output + i);
            }
            group.mean[lane] = sumOf(products);
        }
        forEachRunOfKeys(attention, [&](Range run) {
            const Keys keys(head, run, attention.keys, attention.keys, ofValues + Keys::floats(width));
            Keys::copyRows(head, run, attention.values, values);
            std::memset(ofKeys, 0, 2 * Keys::floats(width) * sizeof(float));
            for (int64_t query = 0; query < queries.count; query += groupQueries) {
                const int64_t count = smaller(groupQueries, queries.count - query);
                constexpr std::array byVectors{passBack<1>, passBack<2>, passBack<groupVectors>};
                byVectors[piecesOf(count, lanes) - 1](keys, values, groupOf(query), weights, ofScores);
                addToKeys(keys, ofScores, head.token(queries, query), queries.tokenStep, count, ofKeys);
                addToKeys(keys, weights, gradient.ofOutput + head.placeOf(queries, query), head.allFeatures,
                          count, ofValues);
            }
            for (int64_t key = 0; key < run.count; ++key) {
                const int64_t at = head.placeOf(attention.keys, run.first + key);
                for (int64_t i = 0; i < width; i += lanes) {
                    store(gradient.ofKeys + at + i, load(ofKeys + key * width + i) * head.scale);
                    store(gradient.ofValues + at + i, load(ofValues + key * width + i));
                }
            }
        });
        for (int64_t query = 0; query < queries.count; ++query) {
            head.outOfLane(groupOf(query).ofQueries + query % groupQueries, head.scale,
                           gradient.ofQueries + head.placeOf(queries, query));
        }
    });
}

} // namespace pupil::kernels
