#pragma once

#include <span>
#include <vector>

namespace pupil {

/// An image or a row that may be held out.
struct Candidate {
    int cluster = -1;             ///< Those of one cluster go together. -1 if it stands alone.
    std::span<const int> classes; ///< Those with none count as one more class.
};

/// Holds out a share of each class, in whole clusters.
class HoldOut {
public:
    explicit HoldOut(std::ptrdiff_t classCount);

    /// Counts an item whose side is already settled.
    void count(std::span<const int> classes, bool isHeld);

    /// For each candidate, whether it is held out. A cluster has its turn with its first member, and is taken
    /// if that brings its classes nearer to their shares, or else gives one its first. A class always keeps
    /// an item, and gives none if it has fewer than `leastSize`.
    [[nodiscard]] std::vector<bool> choose(std::span<const Candidate> candidates, double share,
                                           int leastSize = 2);

private:
    struct Quota {
        int size = 0;
        int held = 0;
        int wanted = 0;
        int offered = 0;
    };

    [[nodiscard]] std::span<const int> orNoClass(std::span<const int> classes) const;
    bool take(std::span<const Candidate> candidates, std::span<const int> members, bool lastResort);

    std::vector<Quota> m_quotas;
    int m_noClass;
    std::vector<int> m_touched;
};

/// Of the training data, for a run to choose its epoch on. Past 2,000 items more would tell nothing new.
/// Holds out nothing where that would take over a third.
[[nodiscard]] std::vector<bool> chooseTuning(std::span<const Candidate> training, std::ptrdiff_t classCount,
                                             double share);

} // namespace pupil
