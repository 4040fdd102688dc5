#include "core/dataset/layouts/annotations.h"

#include "core/base/choice.h"

#include <array>

namespace pupil {
namespace {

constexpr std::array maskChoices{
    Choice{Masks::None, "none", ""},
    Choice{Masks::Regions, "regions", ""},
    Choice{Masks::Classes, "classes", ""},
    Choice{Masks::LabelImages, "label-images", ""},
    Choice{Masks::PerObject, "per-object", ""},
};

} // namespace

QJsonObject toJson(const Annotations& annotations) {
    const Shapes& shapes = annotations.shapes;
    return {{"masks", keyOf(maskChoices, annotations.masks)},
            {"format", shapes.format},
            {"title", shapes.title},
            {"outlines", shapes.areOutlines},
            {"subject", shapes.markTheSubject}};
}

Annotations annotationsFromJson(const QJsonValue& json) {
    return {.masks = valueOf(maskChoices, json["masks"].toString(), tr("kind of masks")),
            .shapes = {.format = json["format"].toString(),
                       .title = json["title"].toString(),
                       .areOutlines = json["outlines"].toBool(),
                       .markTheSubject = json["subject"].toBool()}};
}

} // namespace pupil
