#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

inline constexpr int foldLimit = 100;

/// For each item, the fold that holds it out, or -1 if it is unused, a test image or an accepted suggestion.
/// Clusters go whole, and each class is spread as evenly as they allow. Throws an Error if a fold would be
/// empty.
[[nodiscard]] QList<int> foldsOf(const Dataset& dataset, int count, Job& job);

/// With that fold for validation and the others for training.
[[nodiscard]] Dataset holdingOut(Dataset dataset, const QList<int>& folds, int fold);

} // namespace pupil
