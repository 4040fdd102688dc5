// What is known about an image. Places are in pixels of the upright original.
#pragma once

#include <QList>
#include <QRectF>

#include <variant>

namespace pupil {

/// Positions among the dataset's classes, rising. Empty if the image shows none of them.
using ClassLabels = QList<int>;

struct Box {
    int label = 0;
    QRectF area;
    bool operator==(const Box&) const = default;
};

struct Mask {
    int label = 0;
    QRect area;
    QByteArray pixels; ///< Of the area, row by row: 1 inside the mask and 0 outside.
    bool operator==(const Mask&) const = default;
};

enum class AnnotationKind { Classes, Number, Boxes, Masks };

/// The alternatives are in the order of AnnotationKind.
using Annotation = std::variant<ClassLabels, double, QList<Box>, QList<Mask>>;

} // namespace pupil
