#pragma once

#include "core/task/plan.h"
#include "core/vision/image_set.h"

namespace pupil {

/// What a classifier is trained on, and the card that its labels refer to.
struct RunExamples {
    ModelCard card;
    QList<Example> training;
    QList<Example> validation;
    QList<Example> tuning;      ///< Held back from training.
    QList<double> classWeights; ///< Empty unless classes are balanced.
};

/// A plan's images as its model reads them, with Item::tunes on those that it holds back.
[[nodiscard]] Dataset datasetOfRun(const Plan& plan);
[[nodiscard]] RunExamples examplesOfRun(const Plan& plan, const Dataset& dataset); ///< For that dataset.

/// Notes in its details how many images the plan holds back. None are if the rest would not fill the batches.
void countTuningImages(Plan& plan);

} // namespace pupil
