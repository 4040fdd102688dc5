#pragma once

#include "core/annotations/annotation.h"
#include "core/imaging/transform.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// Where the boxes of a part of an image lie in the network's input. Those that are mostly cut off become
/// crowds.
[[nodiscard]] QList<Box> boxesSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform,
                                   QSize input);
/// The same for their masks, as ownersIn() gives them, on a grid over the input. They are never blended.
[[nodiscard]] cv::Mat1i ownersSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform,
                                   QSize input, QSize grid);

} // namespace pupil
