// The boxes that a folder's own files give its images.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

struct FoundBoxes {
    QHash<int, Decision> entries; ///< Their objects and splits, by image id.
    QStringList files;            ///< Those that are about many images.
    bool areOutlines = false;
    QStringList warnings; ///< On all that could not be used as it is.
};

/// Reads those of `candidates` that have the dataset's format of shapes. A damaged one is only named.
[[nodiscard]] FoundBoxes findBoxes(const QStringList& candidates, const Dataset& dataset, Job& job);

/// The box around each object of a scan's masks: each value of a label image, each file where there is one
/// for each object, and otherwise each connected area. Masks of classes have no objects.
[[nodiscard]] FoundBoxes boxesOfMasks(const Scan& scan, Job& job);

} // namespace pupil
