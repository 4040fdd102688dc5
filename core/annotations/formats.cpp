#include "core/annotations/formats.h"

namespace pupil {
namespace {

constexpr std::array maskChoices{
    Choice{MaskKind::None, "none", ""},
    Choice{MaskKind::Regions, "regions", ""},
    Choice{MaskKind::Classes, "classes", ""},
    Choice{MaskKind::LabelImages, "label-images", ""},
    Choice{MaskKind::PerObject, "per-object", ""},
};

} // namespace

AnnotationKind annotatedFrom(const QJsonValue& json) {
    return valueOf(annotatedChoices, json.toString("images"), tr("kind of annotation"));
}

QJsonObject toJson(const AnnotationFormats& annotations) {
    const Shapes& shapes = annotations.shapes;
    return {{"masks", keyOf(maskChoices, annotations.masks)},
            {"format", shapes.format},
            {"title", shapes.title},
            {"outlines", shapes.areOutlines},
            {"subject", shapes.markTheSubject}};
}

AnnotationFormats annotationFormatsFromJson(const QJsonValue& json) {
    return {.masks = valueOf(maskChoices, json["masks"].toString(), tr("kind of masks")),
            .shapes = {.format = json["format"].toString(),
                       .title = json["title"].toString(),
                       .areOutlines = json["outlines"].toBool(),
                       .markTheSubject = json["subject"].toBool()}};
}

} // namespace pupil
