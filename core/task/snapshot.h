#pragma once

// The images, labels and split that a run began with, which later edits cannot reach.

#include "core/dataset/dataset.h"

namespace pupil {

/// Stands for the content, labels and split of the used images, whatever their names and order.
[[nodiscard]] QString fingerprintOf(const Dataset& dataset);

[[nodiscard]] QByteArray snapshotOf(const Dataset& dataset, const QString& runPath);
[[nodiscard]] Dataset readSnapshot(const QString& runPath); ///< It has only the used images.

/// Throws an Error that names the first image whose bytes are no longer those that were scanned.
void requireUnchanged(const Dataset& dataset, Job& job);

} // namespace pupil
