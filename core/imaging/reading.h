// Gives a file to the reader of its format.
#pragma once

#include "core/imaging/codecs.h"

namespace pupil {

/// The axes of all that an image file holds. Throws an Error that says why it is unreadable.
[[nodiscard]] QList<Series> seriesOf(const QString& path);

namespace codec {

[[nodiscard]] Stored readStored(const QString& path, const Wish& wish);

} // namespace codec
} // namespace pupil
