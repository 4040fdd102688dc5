#pragma once

#include "core/tasks/images/model_card.h"
#include "core/tasks/images/picture_set.h"
#include "core/training/recipe.h"

namespace pupil {

/// All that training a classifier takes, apart from the weights.
struct ImagePlan {
    ModelCard card;
    TrainingConfig config;
    Recipe recipe;
    QList<Example> training;
    QList<Example> validation;
    QList<Example> tuning;      ///< Held back from training.
    QList<double> classWeights; ///< Empty unless classes are balanced.
};

[[nodiscard]] ImagePlan planFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe);

} // namespace pupil
