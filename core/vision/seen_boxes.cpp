#include "core/vision/seen_boxes.h"

#include "core/annotations/boxes.h"

#include <numbers>

namespace pupil {
namespace {

/// The box around where a box's inscribed ellipse lands. That around its corners would grow with every turn.
QRectF landingOf(const QRectF& box, const Transform& transform) {
    constexpr int points = 16;
    QPointF low(qInf(), qInf());
    QPointF high = -low;
    for (int i = 0; i < points; ++i) {
        const double angle = 2 * std::numbers::pi * i / points;
        const QPointF point = transform.map(
            box.center() + QPointF(box.width() * std::cos(angle), box.height() * std::sin(angle)) / 2);
        low = {std::min(low.x(), point.x()), std::min(low.y(), point.y())};
        high = {std::max(high.x(), point.x()), std::max(high.y(), point.y())};
    }
    return {low, high};
}

} // namespace

QList<Box> boxesSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform, QSize input) {
    constexpr double leastShown = 0.3;
    QList<Box> seen;
    for (const Box& box : boxes) {
        const QRectF shown = landingOf(box.area & part, transform) & QRectF({}, input);
        if (!shown.isEmpty()) {
            seen.append({.label = box.label,
                         .area = shown,
                         .isCrowd = box.isCrowd ||
                                    areaOf(shown) < leastShown * areaOf(landingOf(box.area, transform))});
        }
    }
    return seen;
}

} // namespace pupil
