#pragma once

#include "core/jobs/job.h"
#include "core/tasks/images/model_card.h"
#include "core/training/recipe.h"

namespace pupil {

/// A run with nothing left to choose.
struct Setup {
    Dataset dataset;
    TrainingConfig config;
    Recipe recipe;
    QStringList warnings;
    bool goesApart = false; ///< It is for other processes to carry out.
};

[[nodiscard]] DataFacts factsOf(const Dataset& dataset);

/// Throws an Error if the data, the settings or the machine rule the run out. Given its own result's data
/// and config, it decides the same again.
[[nodiscard]] Setup setUp(Dataset dataset, TrainingConfig config, Job& job);

/// Splits the batches if they would not fit the memory of each worker, and says so. A card that runs out of
/// memory throws, but the system kills a process that fills its main memory.
void fitInto(qint64 bytes, Setup& setup);

/// `config` for training on from a model: unfrozen, with its shape, and with epochs and rate left open.
[[nodiscard]] TrainingConfig continuing(TrainingConfig config, const QString& modelPath);

/// For the drawn sample: from scratch, so that it needs no network, and small, so that it takes a minute.
[[nodiscard]] TrainingConfig sampleConfig();

} // namespace pupil
