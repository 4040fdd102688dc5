#pragma once

#include "core/imaging/pipeline.h"
#include "core/tasks/images/model_card.h"

namespace pupil {

/// How many looks a model takes at each picture.
enum class Looks {
    One = 1,
    Augmented = 5, ///< The plain picture, and four changes of the kind that it was trained with.
};

/// The network's inputs for a file or a decoded picture. Every picture gets the same changes.
[[nodiscard]] std::vector<cv::Mat> viewsOf(const std::variant<QString, Picture>& source,
                                           const ModelCard& card, Looks looks);

} // namespace pupil
