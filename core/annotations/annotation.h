// What is known about an image. Places are in pixels of the upright original.
#pragma once

#include <QList>
#include <QRectF>
#include <QString>

#include <variant>

namespace pupil {

/// Positions among the dataset's classes, rising. Empty if the image shows none of them.
using ClassLabels = QList<int>;

/// Pixels that lie side by side in a row.
struct Run {
    int y = 0;
    int x = 0;
    int length = 0;

    [[nodiscard]] int end() const { return x + length; }
    auto operator<=>(const Run&) const = default;
};

/// What stands for a class in a mask file: a number, a colour, or from a palette both.
struct MaskValue {
    int number = -1;
    int colour = -1; ///< 0xRRGGBB.
    auto operator<=>(const MaskValue&) const = default;
};

struct Mask {
    QList<Run> runs; ///< Rising, and no two touch.
    MaskValue value; ///< If it is from a file of classes.

    [[nodiscard]] bool isEmpty() const { return runs.isEmpty(); }
    bool operator==(const Mask&) const = default;
};

/// An object, or with a mask perhaps all that an image shows of a class.
struct Box {
    int label = 0;
    QRectF area;
    /// It holds many objects that have no boxes of their own, so nothing in it is right or wrong.
    bool isCrowd = false;
    double score = 1; ///< How sure a model is of it.
    Mask mask;        ///< If it has one, `area` lies tightly around that.
    bool operator==(const Box&) const = default;
};

/// A box apart from any list of classes.
struct NamedBox {
    QString name;
    QRectF area;
    bool isCrowd = false;
    Mask mask;
    bool operator==(const NamedBox&) const = default;
};

/// Masks are of classes, and instances are masks of single objects. An image's masks do not overlap, and a
/// pixel that none covers is unknown.
enum class AnnotationKind { Classes, Number, Boxes, Masks, Instances };

[[nodiscard]] constexpr bool isOfPlaces(AnnotationKind kind) {
    return kind >= AnnotationKind::Boxes;
}
[[nodiscard]] constexpr bool isOfMasks(AnnotationKind kind) {
    return kind >= AnnotationKind::Masks;
}

using Annotation = std::variant<ClassLabels, double, QList<Box>>;

} // namespace pupil
