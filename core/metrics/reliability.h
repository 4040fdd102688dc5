#pragma once

// Whether a model is as often right as it is sure, and the temperature that makes it so.

#include "core/metrics/class_evaluation.h"

#include <functional>

namespace pupil {

/// Answers in ten equal bands of confidence. With one label per image an answer is the likeliest class;
/// with several, each class's probability is one.
struct Reliability {
    struct Band {
        double confidence = 0; ///< The mean.
        double rightShare = 0;
        qint64 answers = 0;
    };
    QList<Band> bands; ///< Those that are not empty.
    double error = 0;  ///< The expected calibration error: the mean gap between the two shares.
};

[[nodiscard]] Reliability reliabilityOf(const ClassEvaluation& evaluation);
/// What a temperature does for new images: each of five folds is scaled by the one that is best for the
/// others.
[[nodiscard]] Reliability crossFittedReliability(const ClassEvaluation& evaluation);

/// The divisor of the logits with the lowest loss. It is 1 if there are no mistakes, which would ask for
/// boundless confidence.
[[nodiscard]] double bestTemperature(const ClassEvaluation& evaluation);

/// The factor on scores, from 1e-4 to 100, at which `loss` is lowest, to within a share of `tolerance`. The
/// loss must have one valley.
[[nodiscard]] double bestSharpness(const std::function<double(double)>& loss, double tolerance = 0.03);

} // namespace pupil
