#pragma once

#include "core/labels/boxes/box_search.h"

namespace pupil {

/// The masks that a scan has beside its images, or that the rules' folder has, as classes, as instances or as
/// the boxes around those. Objects are each value of a label image, each file where there is one for each
/// object, and otherwise each connected area. One that does not fit its image is only named.
[[nodiscard]] FoundBoxes findMasks(const Scan& scan, const DatasetRules& rules, const Dataset& dataset,
                                   const QStringList& otherFiles, AnnotationKind kind, Job& job);

} // namespace pupil
