#pragma once

#include "core/metrics/evaluation.h"
#include "core/metrics/measure.h"

namespace pupil {

/// How far a score can be trusted, and what it has to beat.
struct Standing {
    double low = 0; ///< With `high`, a 95% interval.
    double high = 0;
    double baseline = 0; ///< The score of the best answer that is the same for all these images.
    QString text;        ///< The same in words.
};

[[nodiscard]] Standing standingOf(const Evaluation& evaluation, const Metrics& metrics);
[[nodiscard]] Standing standingOf(const Evaluation& evaluation); ///< Of its accuracy.

/// How many independent images tell as much as these, if those of a group tell no more than one (Kish, 1965).
/// `weightOf` gives what an image counts for.
[[nodiscard]] double effectiveCount(const Evaluation& evaluation, const std::function<double(int)>& weightOf);

} // namespace pupil
