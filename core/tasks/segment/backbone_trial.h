#pragma once

#include "core/vision/dense/windows.h"

namespace pupil {

/// How well a frozen backbone's maps tell the classes apart: the mean share of each one's pixels that a
/// PixelHead gets wrong, on a few images that it has not learnt from. Needs two examples.
[[nodiscard]] double pixelErrorWith(const QString& backbone, const QList<BoxedExample>& examples,
                                    qsizetype classCount, const Exposure& exposure, Job& job);

} // namespace pupil
