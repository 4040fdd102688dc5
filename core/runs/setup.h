#pragma once

#include "core/tasks/images/model_card.h"
#include "core/training/recipe.h"

namespace pupil {

/// A run with nothing left to choose.
struct Setup {
    Dataset dataset;
    TrainingConfig config;
    Recipe recipe;
    QStringList warnings;
};

[[nodiscard]] DataFacts factsOf(const Dataset& dataset);

/// Throws an Error if the data, the settings or the machine rule the run out. Given its own result's data
/// and config, it decides the same again.
[[nodiscard]] Setup setUp(Dataset dataset, TrainingConfig config);

/// `config` for training on from a model: unfrozen, with its shape, and with epochs and rate left open.
[[nodiscard]] TrainingConfig continuing(TrainingConfig config, const QString& modelPath);

/// For the drawn sample: from scratch, so that it needs no network, and small, so that it takes a minute.
[[nodiscard]] TrainingConfig sampleConfig();

} // namespace pupil
