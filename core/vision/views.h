#pragma once

#include "core/imaging/pipeline.h"
#include "core/vision/model_card.h"

#include <variant>

namespace pupil {

/// How many looks a model takes at each image.
enum class Looks {
    One = 1,
    Augmented = 5, ///< Test-time augmentation: the plain image, and four changes like those of training.
};

/// The network's inputs for one image: its looks or its tiles.
struct Views {
    std::vector<cv::Mat> images;
    QList<QRect> tiles; ///< Where each lies in the image, if they are tiles.
    QString note;
};

/// For a file or a decoded image. Every image gets the same changes.
[[nodiscard]] Views viewsOf(const std::variant<QString, Image>& source, const ModelCard& card, Looks looks);

/// Throws an Error if the model cannot take them.
void requireLooks(const ModelCard& card, Looks looks);

/// What a model with that exposure misses of such a file. Empty if nothing.
[[nodiscard]] QString noteOn(const Depth& depth, const Exposure& exposure);

} // namespace pupil
