#pragma once

#include "core/jobs/job.h"
#include "core/metrics/assessment.h"
#include "core/metrics/interval.h"
#include "core/metrics/reliability.h"

namespace pupil {

/// Of one class, or the plain mean over classes. What the images cannot tell is unset.
struct ClassScores {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
    std::optional<double> rocArea;
    std::optional<double> averagePrecision;
};

/// All the figures of an evaluation.
struct Scores {
    Metrics headline;
    ScoreInterval interval; ///< Of the headline.
    QList<ClassScores> classes;
    /// With one label per image, without the classes that are neither there nor ever answered.
    ClassScores mean;
    Reliability reliability;
    double temperature = 1; ///< The best further divisor of the logits.
    Reliability tempered;   ///< With temperatures that were fitted to other images than those they scale.

    [[nodiscard]] bool gainsFromTemperature() const { return std::abs(temperature - 1) > 0.02; }
};

[[nodiscard]] Scores scoresOf(const ClassEvaluation& evaluation, Job& job); ///< Needs an image.
[[nodiscard]] Scores scoresOf(const Assessment& assessment, Job& job); ///< Of numbers, only the headline.

// For people.
/// Its score, named unless that is an accuracy.
[[nodiscard]] QString headlineOf(const Assessment& assessment);
/// `noun` is what the answers are about, in the plural.
[[nodiscard]] QString summaryOf(const Assessment& assessment, const Scores& scores, const QString& noun);
[[nodiscard]] QString calibrationText(const Scores& scores);
[[nodiscard]] QStringList classTableHeaders();
/// A row for each class, then one for their mean.
[[nodiscard]] QStringList classTableRow(const ClassEvaluation& evaluation, const Scores& scores, int row);

} // namespace pupil
