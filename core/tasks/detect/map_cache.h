#pragma once

#include "core/imaging/presized_cache.h"
#include "core/tasks/detect/network.h"

namespace pupil {

/// A frozen backbone's maps of numbered views, in 16 bits: in memory up to a budget, and then on the disk.
class MapCache {
public:
    MapCache(DetectionNetwork& network, qsizetype count, qint64 memoryBudget)
        : m_network(network), m_cache(count, memoryBudget) {}

    /// As a batch. `render` is asked for those that it lacks. Each goes through the backbone alone, so that
    /// its maps do not depend on when it was first wanted.
    [[nodiscard]] DetectionNetwork::Maps mapsOf(const std::vector<qsizetype>& views,
                                                const std::function<cv::Mat(qsizetype)>& render);

private:
    DetectionNetwork& m_network;
    PresizedCache m_cache;
    PackedWeights m_packed;
    std::vector<std::array<int64_t, 3>> m_shapes; ///< Of the levels, with the channels last.
};

} // namespace pupil
