// Attention over a few keys at a time, so that no matrix of scores reaches memory (Dao and others, 2022).
// Each lane is a query, so the softmax never works across a vector.

#include "core/nn/kernels/attention_parts.h"

namespace pupil::kernels {
namespace {

constexpr int64_t queriesAtOnce = 288;

/// The state of groupQueries queries. Each row has a value for each of them.
struct Group {
    Group(float* room, int64_t width)
        : queries(room), mixed(queries + width * groupQueries), largest(mixed + width * groupQueries),
          total(largest + groupQueries) {}

    static int64_t floats(int64_t width) { return (2 * width + 2) * groupQueries; }

    float* queries; ///< A row for each feature.
    float* mixed;   ///< Likewise: the values, weighted by exp(score - largest).
    float* largest;
    float* total; ///< Of those weights.
};

template <int Vectors>
void attendTo(const Keys& keys, const Group group, float* scores) {
    keys.dotsWith<Vectors>(keys.rows, group.queries, scores);
    std::array<Floats, Vectors> largest;
    std::array<Floats, Vectors> shrinkage;
    std::array<Floats, Vectors> total;
    for (int i = 0; i < Vectors; ++i) {
        largest[i] = load(group.largest + i * lanes);
    }
    for (int64_t key = 0; key < keys.count; ++key) {
        for (int i = 0; i < Vectors; ++i) {
            largest[i] = atLeast(largest[i], load(scores + key * groupQueries + i * lanes));
        }
    }
    for (int i = 0; i < Vectors; ++i) {
        shrinkage[i] = exponential(load(group.largest + i * lanes) - largest[i]);
        total[i] = load(group.total + i * lanes) * shrinkage[i];
        store(group.largest + i * lanes, largest[i]);
    }
    for (int64_t key = 0; key < keys.count; ++key) {
        for (int i = 0; i < Vectors; ++i) {
            float* score = scores + key * groupQueries + i * lanes;
            const Floats weight = exponential(load(score) - largest[i]);
            total[i] += weight;
            store(score, weight);
        }
    }
    for (int i = 0; i < Vectors; ++i) {
        store(group.total + i * lanes, total[i]);
    }
    keys.addWeighted<Vectors>(scores, shrinkage, group.mixed);
}

} // namespace

template <>
void Variant<lanes>::attend(const Attention& attention, float* output, float* logTotals) {
    const int64_t width = attention.headWidth;
    const int64_t share = evenPiece(attention.queries.count, queriesAtOnce, groupQueries);
    const int64_t shares = piecesOf(attention.queries.count, share);
    const int64_t keyFloats = scoreFloats + 2 * Keys::floats(width);
    const int64_t stateFloats = share / groupQueries * Group::floats(width);

    forEachItem(attention.batches * attention.heads * shares, keyFloats + stateFloats,
                [=](int64_t item, float* scratch) {
                    const Head head(attention, item / shares);
                    const Range queries = pieceOf(attention.queries.count, share, item % shares);
                    const auto groupOf = [&](int64_t query) {
                        return Group(scratch + keyFloats + query / groupQueries * Group::floats(width),
                                     width);
                    };
                    std::memset(scratch + keyFloats, 0, stateFloats * sizeof(float));
                    for (int64_t query = 0; query < queries.count; ++query) {
                        const Group group = groupOf(query);
                        head.intoLane(head.token(attention.queries, queries.first + query), head.scale,
                                      group.queries + query % groupQueries);
                        group.largest[query % groupQueries] = -1e30F;
                    }
                    forEachRunOfKeys(attention, [&](Range run) {
                        const Keys keys(head, run, attention.keys, attention.values, scratch + scoreFloats);
                        for (int64_t query = 0; query < queries.count; query += groupQueries) {
                            constexpr std::array byVectors{attendTo<1>, attendTo<2>, attendTo<groupVectors>};
                            byVectors[smaller(piecesOf(queries.count - query, lanes), groupVectors) - 1](
                                keys, groupOf(query), scratch);
                        }
                    });
                    for (int64_t query = 0; query < queries.count; ++query) {
                        const Group group = groupOf(query);
                        const int64_t lane = query % groupQueries;
                        head.outOfLane(group.mixed + lane, 1 / group.total[lane],
                                       output + head.placeOf(attention.queries, queries.first + query));
                        logTotals[item / shares * attention.queries.count + queries.first + query] =
                            group.largest[lane] + __builtin_logf(group.total[lane]);
                    }
                });
}

} // namespace pupil::kernels
