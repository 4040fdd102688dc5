#pragma once

#include <QRectF>

#include <opencv2/core/matx.hpp>

namespace pupil {

/// A projective map between two images. In both, the pixel at (x, y) covers x to x + 1 and y to y + 1.
struct Transform {
    cv::Matx33d matrix = cv::Matx33d::eye();

    [[nodiscard]] QPointF map(QPointF point) const;
    [[nodiscard]] QRectF map(const QRectF& box) const; ///< The upright box around where its corners land.
    [[nodiscard]] Transform inverted() const { return {matrix.inv()}; }
};

} // namespace pupil
