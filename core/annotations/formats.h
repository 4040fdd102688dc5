// What a folder holds about the places of things in its images.
#pragma once

#include "core/annotations/annotation.h"
#include "core/base/choice.h"

#include <QJsonObject>

#include <array>

namespace pupil {

inline constexpr std::array annotatedChoices{
    Choice{AnnotationKind::Classes, "images", ""},
    Choice{AnnotationKind::Boxes, "boxes", ""},
    Choice{AnnotationKind::Masks, "masks", ""},
    Choice{AnnotationKind::Instances, "instances", ""},
};

enum class MaskKind {
    None,
    Regions,     ///< A foreground, and at most a few other values.
    Classes,     ///< Many values, each of a class.
    LabelImages, ///< A value for each object.
    PerObject,   ///< A file for each object.
};

/// Boxes or outlines, in files that are not images.
struct Shapes {
    QString format; ///< Such as "yolo". Empty if there are none.
    QString title;  ///< Of the format.
    bool areOutlines = false;
    /// They only frame what an image shows, so its class may be named elsewhere.
    bool markTheSubject = false;
    bool operator==(const Shapes&) const = default;
};

struct AnnotationFormats {
    MaskKind masks = MaskKind::None;
    Shapes shapes;

    [[nodiscard]] bool exist() const { return masks != MaskKind::None || !shapes.format.isEmpty(); }
    bool operator==(const AnnotationFormats&) const = default;
};

[[nodiscard]] AnnotationKind annotatedFrom(const QJsonValue& json); ///< Whole images, if it is undefined.
[[nodiscard]] QJsonObject toJson(const AnnotationFormats& annotations);
[[nodiscard]] AnnotationFormats annotationFormatsFromJson(const QJsonValue& json);

} // namespace pupil
