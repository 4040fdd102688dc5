#pragma once

// Schedules are pure functions of progress in [0, 1], so the plot and the learner get the same answer.

#include <QtGlobal>

#include <variant>
#include <vector>

namespace pupil {

struct Constant {};

struct OneCycle {
    double warmUp = 0.25;     ///< Share of the phase spent rising, in [0, 1].
    double startRatio = 0.04; ///< First rate over the peak.
};

/// Cosine decay with warm restarts. Each cycle is twice as long as the one before.
struct Sgdr {
    int cycles = 1;
};

struct FlatCosine {
    double flat = 0.75; ///< Share of the phase before the decay, in [0, 1].
};

struct Exponential {
    double endRatio = 1; ///< Last rate over the first.
};

using Curve = std::variant<Constant, OneCycle, Sgdr, FlatCosine, Exponential>;

[[nodiscard]] double rateScaleAt(const Curve& curve, double progress);
[[nodiscard]] double momentumAt(const Curve& curve, double progress);

/// Discriminative rates: `low` for the layers nearest the input, `high` for the head.
struct RateRange {
    double low = 1e-3;
    double high = 1e-3;
    bool operator==(const RateRange&) const = default;
};

/// One rate per group, in even multiples.
[[nodiscard]] std::vector<double> spread(RateRange range, int groups);

/// A stretch of training that starts with a fresh optimiser.
struct Phase {
    qint64 steps = 0;
    bool frozen = false;
    RateRange rates;
    Curve curve;
    bool validates = true; ///< After each epoch.
};

} // namespace pupil
