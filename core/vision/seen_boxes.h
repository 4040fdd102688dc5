#pragma once

#include "core/annotations/annotation.h"
#include "core/imaging/transform.h"

namespace pupil {

/// Where the boxes of a part of an image lie in the network's input. Those that are mostly cut off become
/// crowds.
[[nodiscard]] QList<Box> boxesSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform,
                                   QSize input);

} // namespace pupil
