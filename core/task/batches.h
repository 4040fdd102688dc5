#pragma once

#include "core/base/random.h"
#include "core/training/recipe.h"

#include <mutex>

namespace pupil {

/// Which examples each step gets. They are shuffled anew each epoch. Any thread may ask.
class BatchOrder {
public:
    explicit BatchOrder(int count) : m_count(count) {}

    [[nodiscard]] std::vector<int> members(std::uint64_t seed, qint64 step, int stepsPerEpoch) {
        const std::pair key(seed, static_cast<std::uint64_t>(step / stepsPerEpoch));
        const std::scoped_lock lock(m_mutex);
        if (m_order.empty() || m_key != key) {
            m_order = Random{key.first, key.second}.order(m_count);
            m_key = key;
        }
        return {m_order.begin() + batchStart(m_count, stepsPerEpoch, step % stepsPerEpoch),
                m_order.begin() + batchStart(m_count, stepsPerEpoch, step % stepsPerEpoch + 1)};
    }

private:
    int m_count;
    std::mutex m_mutex;
    std::vector<int> m_order;
    std::pair<std::uint64_t, std::uint64_t> m_key; ///< Seed and epoch.
};

} // namespace pupil
