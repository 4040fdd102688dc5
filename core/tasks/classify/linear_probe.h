#pragma once

// A plain head, fitted to the cached features of the backbone as it starts.

#include "core/embeddings/embedding.h"
#include "core/vision/outputs.h"

namespace pupil {

class ImageModel;

struct LinearProbe {
    cv::Mat weights; ///< A row for each of the card's classes.
    cv::Mat biases;  ///< One row.
    Outputs outputs; ///< For the training and validation images.
};

/// The images that a run uses, and how it embeds them.
[[nodiscard]] Dataset imagesOfRun(Dataset dataset);
[[nodiscard]] EmbeddingConfig embeddingFor(const Settings& settings, const Framing& framing);

/// Only training images decide the head. Throws an Error for an image that is not as it was scanned.
[[nodiscard]] LinearProbe fitLinearProbe(const Dataset& dataset, const Settings& settings,
                                         const ModelCard& card, Job& job);
/// A head that judges tiles, learnt from labels that are known only for whole images. An image's logit for a
/// class is the highest among its tiles.
[[nodiscard]] LinearProbe fitTileProbe(const Dataset& dataset, const Settings& settings, ImageModel& model,
                                       Job& job);

} // namespace pupil
