// The boxes that a folder's own files give its images.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

struct FoundBoxes {
    QHash<int, Decision> entries; ///< Their places and splits, by image id.
    QStringList files;            ///< Those that are about many images.
    QStringList warnings;         ///< On all that could not be used as it is.
};

/// Reads those of `candidates` that have the dataset's format of shapes. A damaged one is only named.
[[nodiscard]] FoundBoxes findBoxes(const QStringList& candidates, const Dataset& dataset, Job& job,
                                   AnnotationKind kind = AnnotationKind::Boxes);

} // namespace pupil
