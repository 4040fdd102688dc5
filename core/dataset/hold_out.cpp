#include "core/dataset/hold_out.h"

#include <QHash>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pupil {

HoldOut::HoldOut(std::ptrdiff_t classCount)
    : m_quotas(classCount + 1), m_noClass(static_cast<int>(classCount)) {}

std::span<const int> HoldOut::orNoClass(std::span<const int> classes) const {
    return classes.empty() ? std::span(&m_noClass, 1) : classes;
}

void HoldOut::count(std::span<const int> classes, bool isHeld) {
    for (const int label : orNoClass(classes)) {
        ++m_quotas[label].size;
        m_quotas[label].held += isHeld ? 1 : 0;
    }
}

bool HoldOut::take(std::span<const Candidate> candidates, std::span<const int> members, bool lastResort) {
    m_touched.clear();
    for (const int member : members) {
        for (const int label : orNoClass(candidates[member].classes)) {
            if (m_quotas[label].offered++ == 0) {
                m_touched.push_back(label);
            }
        }
    }
    int gain = 0;
    bool first = false;
    bool allowed = true;
    for (const int label : m_touched) {
        const auto& [size, held, wanted, offered] = m_quotas[label];
        gain += std::abs(wanted - held) - std::abs(wanted - held - offered);
        first = first || (held == 0 && wanted > 0);
        allowed = allowed && held + offered < size;
    }
    const bool taken = allowed && (lastResort ? first : gain > 0);
    for (const int label : m_touched) {
        m_quotas[label].held += taken ? m_quotas[label].offered : 0;
        m_quotas[label].offered = 0;
    }
    return taken;
}

std::vector<bool> HoldOut::choose(std::span<const Candidate> candidates, double share, int leastSize) {
    std::vector<int> turns;
    QHash<int, int> turnOfCluster;
    for (int i = 0; const Candidate& candidate : candidates) {
        count(candidate.classes, false);
        turns.push_back(candidate.cluster < 0 ? i : *turnOfCluster.tryInsert(candidate.cluster, i).iterator);
        ++i;
    }
    for (Quota& quota : m_quotas) {
        if (quota.size >= leastSize && share > 0) {
            quota.wanted = std::clamp(static_cast<int>(std::lround(share * quota.size)), 1, quota.size - 1);
        }
    }
    std::vector<int> order(candidates.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](int i) { return turns[i]; });
    std::vector<bool> held(candidates.size());
    for (const bool lastResort : {false, true}) {
        for (auto first = order.begin(), end = first; first != order.end(); first = end) {
            end = std::find_if(first, order.end(), [&](int i) { return turns[i] != *first; });
            if (!held[*first] && take(candidates, {first, end}, lastResort)) {
                std::for_each(first, end, [&](int i) { held[i] = true; });
            }
        }
    }
    return held;
}

std::vector<bool> chooseTuning(std::span<const Candidate> training, std::ptrdiff_t classCount, double share) {
    constexpr double enough = 2000;
    constexpr int smallestClass = 4;
    const std::vector<bool> held =
        HoldOut(classCount)
            .choose(training, std::min(share, enough / static_cast<double>(training.size() + 1)),
                    smallestClass);
    return 3 * std::ranges::count(held, true) > std::ssize(held) ? std::vector<bool>(held.size()) : held;
}

} // namespace pupil
