#include "core/annotations/painting.h"

#include "core/annotations/masks.h"

namespace pupil {

QList<NamedBox> erased(QList<NamedBox> masks, const Mask& pixels) {
    const QRectF reach = boundsOf(pixels);
    for (NamedBox& box : masks) {
        if (box.area.intersects(reach)) {
            box.mask = without(box.mask, pixels);
            box.area = boundsOf(box.mask);
        }
    }
    masks.removeIf([](const NamedBox& box) { return box.mask.isEmpty(); });
    return masks;
}

QList<NamedBox> painted(const QList<NamedBox>& masks, const Mask& pixels, const QString& name,
                        AnnotationKind kind, std::optional<QPoint> joint) {
    const bool isObject = kind == AnnotationKind::Instances && !isBackground(name);
    QList<NamedBox> others = masks;
    const auto own = std::ranges::find_if(others, [&](const NamedBox& box) {
        return box.name == name && (!isObject || (joint && covers(box.mask, *joint)));
    });
    NamedBox box = boxAround(own == others.end() ? pixels : united(own->mask, pixels), name);
    box.isCrowd = !isObject; // should the task change, a stroke is no object's outline
    return erased(others, box.mask) + QList<NamedBox>(box.mask.isEmpty() ? 0 : 1, box);
}

Mask areaAt(const QList<NamedBox>& masks, QPoint pixel, QSize image) {
    const auto owner =
        std::ranges::find_if(masks, [pixel](const NamedBox& box) { return covers(box.mask, pixel); });
    const QList<Mask> parts = partsOf(owner == masks.end() ? unknownIn(masks, image) : owner->mask);
    const auto part = std::ranges::find_if(parts, [pixel](const Mask& mask) { return covers(mask, pixel); });
    return part == parts.end() ? Mask() : *part;
}

} // namespace pupil
