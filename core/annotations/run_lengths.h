// COCO's run lengths, which go down each column in turn and begin with the pixels outside.
#pragma once

#include "core/annotations/annotation.h"

#include <QJsonObject>

namespace pupil {

/// From a list of numbers or the compressed text. None if they are not for an image of that size.
[[nodiscard]] std::optional<Mask> maskFromRunLengths(const QJsonValue& segmentation, QSize image);
[[nodiscard]] QJsonObject runLengthsOf(const Mask& mask, QSize image); ///< Compressed.

} // namespace pupil
