#include "core/vision/dense/seen_boxes.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"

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

cv::Mat1i ownersSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform, QSize input,
                     QSize grid) {
    const QSize fine = part.size().boundedTo(3 * grid);
    const cv::Mat1i source = ownersIn(boxes, part, fine);
    const double across = 1.0 * fine.width() / part.width();
    const double down = 1.0 * fine.height() / part.height();
    const cv::Matx33d toSource =
        cv::Matx33d(across, 0, -across * part.x(), 0, down, -down * part.y(), 0, 0, 1) *
        transform.inverted().matrix *
        cv::Matx33d::diag({1.0 * input.width() / grid.width(), 1.0 * input.height() / grid.height(), 1});
    cv::Mat1i owners(grid.height(), grid.width());
    for (int y = 0; y < owners.rows; ++y) {
        for (int x = 0; x < owners.cols; ++x) {
            const cv::Vec3d place = toSource * cv::Vec3d(x + 0.5, y + 0.5, 1);
            const cv::Point pixel(cvFloor(place[0] / place[2]), cvFloor(place[1] / place[2]));
            owners(y, x) = cv::Rect({}, source.size()).contains(pixel) ? source(pixel) : -1;
        }
    }
    return owners;
}

QList<Box> boxesSeen(const QList<Box>& boxes, const QRect& part, const Transform& transform, QSize input) {
    constexpr double leastShown = 0.3;
    QList<Box> seen;
    if (!boxes.value(0).mask.isEmpty()) {
        for (const auto& [owner, mask] : masksIn(ownersSeen(boxes, part, transform, input, input))) {
            seen += owner < 0 ? QList<Box>() : QList{boxAround(mask, boxes[owner].label)};
        }
        return seen;
    }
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
