#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Splits the used images that are not yet placed, topping each class up to its validation share. They are
/// taken in the order of the SHA-256 of "seed:path", so neither the system nor their order matters. `earlier`
/// is the random split so far, by id, which holds where it parts no cluster.
///
/// A cluster goes whole. Validation images that folders or moves have parted from a training relative join
/// it, and accepted suggestions are not held out.
void completeSplit(Dataset& dataset, Job& job, const QHash<int, Split>& earlier = {});

/// Sets Item::tunes on that share of the training images, in the same way.
void holdBackForTuning(Dataset& dataset, double share, Job& job);

} // namespace pupil
