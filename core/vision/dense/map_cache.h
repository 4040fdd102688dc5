#pragma once

#include "core/imaging/presized_cache.h"
#include "core/vision/dense/dense_network.h"

namespace pupil {

/// A frozen backbone's maps of numbered views, in 16 bits: in memory up to a budget, and then on the disk.
class MapCache {
public:
    MapCache(DenseNetwork& network, qsizetype count, qint64 memoryBudget)
        : m_network(network), m_cache(count, memoryBudget) {}

    /// As a batch, of views of one size. `render` is asked for those that it lacks. Each goes through the
    /// backbone alone, so that its maps do not depend on when it was first wanted.
    [[nodiscard]] DenseNetwork::Maps mapsOf(const std::vector<qsizetype>& views,
                                            const std::function<cv::Mat(qsizetype)>& render, bool allowsInt8);

private:
    DenseNetwork& m_network;
    PresizedCache m_cache;
    PackedWeights m_packed;
    QHash<qsizetype, std::vector<std::array<int64_t, 3>>>
        m_shapes; ///< Of each view's maps, with the channels last.
};

} // namespace pupil
