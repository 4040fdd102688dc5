#pragma once

#include "core/annotations/box_readers.h"
#include "core/labels/path_index.h"

namespace pupil {

/// A table with a row for each box, or an empty one for an image with no objects. Nothing if it has no
/// columns for boxes. Sizes of 1 x 1 stand for shares of the image. Throws an Error if it is damaged.
[[nodiscard]] QList<BoxRecord> readBoxTable(const QString& path, const PathIndex& images, Job& job);

} // namespace pupil
