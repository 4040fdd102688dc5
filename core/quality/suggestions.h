#pragma once

#include "core/embeddings/features.h"

namespace pupil {

struct Suggestion {
    QStringList labels;
    float confidence = 0; ///< In multi-label data, that of the least certain class.
};
using Suggestions = QHash<int, Suggestion>; ///< By image id.

/// For each image that needs a label and has features. Empty until two classes have an image.
[[nodiscard]] Suggestions suggest(const Dataset& dataset, const Features& features, Job& job);

/// The ids of the unlabelled images whose labels would teach most: doubtful ones, unlike each other.
[[nodiscard]] QList<int> mostInformative(const Dataset& dataset, const Features& features,
                                         const Suggestions& suggestions, Job& job);

/// The ids of all images with features, those most like the given ones first.
[[nodiscard]] QList<int> byLikeness(const Dataset& dataset, const Features& features, const QList<int>& ids);

/// The ids of the unlabelled images, in groups that look alike, each with its most typical first.
[[nodiscard]] QList<QList<int>> lookAlikeGroups(const Dataset& dataset, const Features& features, Job& job);

} // namespace pupil
