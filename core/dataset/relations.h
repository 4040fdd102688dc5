// Which images are related, so that a model which has learnt one would know the others.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

class NameCache;

/// Sets each item's group and cluster, from the group regex, a label file's id column, its DICOM patient, its
/// stack, its path and its looks. What a fixed camera sees looks alike and is not related, so that loses its
/// copyGroup.
void relate(Dataset& dataset, Job& job);
void relate(Dataset& dataset, Job& job, NameCache& cache);

/// Says what stays together, and why. Empty if every used image stands alone.
[[nodiscard]] QString groupingText(const Dataset& dataset);

} // namespace pupil
