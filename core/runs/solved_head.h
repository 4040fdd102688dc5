#pragma once

// A plain head in closed form, from the cached features of the backbone as it starts.

#include "core/features/embedding.h"
#include "core/tasks/images/outputs.h"

namespace pupil {

struct SolvedHead {
    cv::Mat weights; ///< A row for each of the card's classes.
    cv::Mat biases;  ///< One row.
    Outputs outputs; ///< For the training and validation pictures.
};

/// The pictures that a run uses, and how it embeds them.
[[nodiscard]] Dataset picturesOfRun(Dataset dataset);
[[nodiscard]] EmbeddingConfig embeddingFor(const TrainingConfig& config, const Framing& framing);

void requireAsScanned(const QString& file, ContentHash hash); ///< Throws an Error otherwise.

/// Only training pictures decide the head. Throws an Error for a picture that is not as it was scanned.
[[nodiscard]] SolvedHead solveHead(const Dataset& dataset, const TrainingConfig& config,
                                   const ModelCard& card, Job& job);

} // namespace pupil
