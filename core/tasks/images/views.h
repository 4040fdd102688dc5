#pragma once

#include "core/imaging/pipeline.h"
#include "core/tasks/images/model_card.h"

#include <variant>

namespace pupil {

/// How many looks a model takes at each picture.
enum class Looks {
    One = 1,
    Augmented = 5, ///< The plain picture, and four changes of the kind that it was trained with.
};

/// The network's inputs for one picture: its looks or its tiles.
struct Views {
    std::vector<cv::Mat> pictures;
    QList<QRect> tiles; ///< Where each lies in the picture, if they are tiles.
    QString note;
};

/// For a file or a decoded picture. Every picture gets the same changes.
[[nodiscard]] Views viewsOf(const std::variant<QString, Picture>& source, const ModelCard& card, Looks looks);

/// Throws an Error if the model cannot take them.
void requireLooks(const ModelCard& card, Looks looks);

/// What a model with that exposure misses of such a file. Empty if nothing.
[[nodiscard]] QString noteOn(const Depth& depth, const Exposure& exposure);

} // namespace pupil
