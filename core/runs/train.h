#pragma once

// The two jobs that the window and the command line both run.

#include "core/tasks/images/classifier.h"
#include "core/training/learner.h"
#include "core/training/rate_finder.h"
#include "core/training/recipe.h"

namespace pupil {

struct TrainingResult {
    Classifier classifier;
    Evaluation evaluation; ///< On the validation pictures.
    QString modelPath;
    std::optional<Error> saveError; ///< The model is not at modelPath, but `classifier` can still save it.
    QString device;
    Precision precision = Precision::Fp32;
    FitResult fit;
    std::optional<double> dataWait; ///< The share of the epochs' time that went on waiting for pictures.
    double seconds = 0;
};

[[nodiscard]] DataFacts factsOf(const Dataset& dataset);

[[nodiscard]] TrainingResult trainClassifier(const Dataset& dataset, const TrainingConfig& config,
                                             const QString& runPath, Job& job, const EventSink& sink);

[[nodiscard]] RateSearch findClassifierRate(const Dataset& dataset, const TrainingConfig& config,
                                            const RateSweep& sweep, Job& job, const EventSink& sink);

/// For the drawn sample: from scratch, so that it needs no network, and small, so that it takes a minute.
[[nodiscard]] TrainingConfig sampleConfig();

} // namespace pupil
