#pragma once

#include "core/base/summary.h"
#include "core/dataset/dataset.h"

namespace pupil {

/// For each class the value that its masks had in their files, or else the next free number. The background
/// gets 0.
[[nodiscard]] QList<MaskValue> maskValuesOf(const Dataset& dataset);
/// A PNG with the classes' values. With none, it numbers the objects from 1 in 16 bits, and throws an Error
/// if they are too many. Pixels that no mask covers get `rest`.
[[nodiscard]] QByteArray maskFileOf(const QList<Box>& boxes, QSize image, const QList<MaskValue>& values,
                                    int rest = 0);
/// An image's path with the extension of a mask.
[[nodiscard]] QString maskNameOf(const QString& image);

/// Writes a mask for each annotated image into a new or empty folder.
Summary exportMasks(const Dataset& dataset, const QString& path, Job& job);

} // namespace pupil
