// Gives a file to the reader of its format.
#pragma once

#include "core/imaging/codecs.h"

namespace pupil::codec {

[[nodiscard]] Stored readStored(const QString& path, const Wish& wish);

} // namespace pupil::codec
