// What a brush, a polygon, a fill or a click does to an image's masks.
#pragma once

#include "core/annotations/annotation.h"

#include <optional>

namespace pupil {

/// Gives pixels to a class, and takes them from the others. Among instances they make a new object, unless
/// one of that class covers `joint`.
[[nodiscard]] QList<NamedBox> painted(const QList<NamedBox>& masks, const Mask& pixels, const QString& name,
                                      AnnotationKind kind, std::optional<QPoint> joint = {});
[[nodiscard]] QList<NamedBox> erased(QList<NamedBox> masks, const Mask& pixels); ///< They become unknown.
/// The connected area of that pixel's mask, or of the unknown. Empty outside the image.
[[nodiscard]] Mask areaAt(const QList<NamedBox>& masks, QPoint pixel, QSize image);

} // namespace pupil
