#pragma once

#include "core/features/features.h"

namespace pupil {

struct Suggestion {
    QStringList labels;
    float confidence = 0; ///< In multi-label data, that of the least certain class.
};
using Suggestions = QHash<int, Suggestion>; ///< By picture id.

/// For each picture that needs a label and has features. Empty until two classes have a picture.
[[nodiscard]] Suggestions suggest(const Dataset& dataset, const Features& features, Job& job);

/// The ids of the unlabelled pictures whose labels would teach most: doubtful ones, unlike each other.
[[nodiscard]] QList<int> mostInformative(const Dataset& dataset, const Features& features,
                                         const Suggestions& suggestions, Job& job);

/// The ids of all pictures with features, those most like the given ones first.
[[nodiscard]] QList<int> byLikeness(const Dataset& dataset, const Features& features, const QList<int>& ids);

/// The ids of the unlabelled pictures, in groups that look alike, each with its most typical first.
[[nodiscard]] QList<QList<int>> lookAlikeGroups(const Dataset& dataset, const Features& features, Job& job);

} // namespace pupil
