#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Takes from `other` the labels, the split and the group that `own` leaves open.
[[nodiscard]] Decision filledIn(Decision own, const Decision& other);

/// Fills a dataset's items and classes from its rule, the folder's label files and the user's decisions.
void labelItems(Dataset& dataset, const Scan& scan, const DatasetRules& rules, const Curation& curation,
                Job& job);

} // namespace pupil
