#pragma once

#include "core/metrics/class_evaluation.h"
#include "core/metrics/measure.h"

namespace pupil {

/// How far a score can be trusted, and what it has to beat.
struct ScoreInterval {
    double low = 0; ///< With `high`, a 95% interval.
    double high = 0;
    double baseline = 0; ///< The score of the best answer that is the same for all these images.
    QString text;        ///< The same in words.
};

[[nodiscard]] ScoreInterval intervalOf(const ClassEvaluation& evaluation, const Metrics& metrics);
[[nodiscard]] ScoreInterval intervalOf(const ClassEvaluation& evaluation); ///< Of its accuracy.

/// How many independent images tell as much as these, if those of a group tell no more than one (Kish, 1965).
/// `weightOf` gives what an image counts for.
[[nodiscard]] double effectiveCount(const ClassEvaluation& evaluation,
                                    const std::function<double(int)>& weightOf);

// Exact confidence bounds on a share, after Clopper and Pearson (1934).

/// Having seen `hits` in `trials`, the true share is at most this, unless something with the chance `risk`
/// has happened.
[[nodiscard]] double shareAtMost(int hits, int trials, double risk);
[[nodiscard]] double shareAtLeast(int hits, int trials, double risk);

/// The most hits for which shareAtMost() is within `share`, or -1.
[[nodiscard]] int mostHitsWithin(double share, int trials, double risk);

} // namespace pupil
