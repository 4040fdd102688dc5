#include "core/imaging/transform.h"

#include <algorithm>

namespace pupil {

QPointF Transform::map(QPointF point) const {
    const cv::Vec3d mapped = matrix * cv::Vec3d(point.x(), point.y(), 1);
    return QPointF(mapped[0], mapped[1]) / mapped[2];
}

QRectF Transform::map(const QRectF& box) const {
    const QPointF a = map(box.topLeft());
    const QPointF b = map(box.topRight());
    const QPointF c = map(box.bottomLeft());
    const QPointF d = map(box.bottomRight());
    const auto [left, right] = std::minmax({a.x(), b.x(), c.x(), d.x()});
    const auto [top, bottom] = std::minmax({a.y(), b.y(), c.y(), d.y()});
    return {QPointF(left, top), QPointF(right, bottom)};
}

} // namespace pupil
