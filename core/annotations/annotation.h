// What is known about an image. Places are in pixels of the upright original.
#pragma once

#include <QList>
#include <QRectF>
#include <QString>

#include <variant>

namespace pupil {

/// Positions among the dataset's classes, rising. Empty if the image shows none of them.
using ClassLabels = QList<int>;

struct Box {
    int label = 0;
    QRectF area;
    /// It holds many objects that have no boxes of their own, so nothing in it is right or wrong.
    bool isCrowd = false;
    double score = 1; ///< How sure a model is of it.
    bool operator==(const Box&) const = default;
};

/// A box apart from any list of classes.
struct NamedBox {
    QString name;
    QRectF area;
    bool isCrowd = false;
    bool operator==(const NamedBox&) const = default;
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
