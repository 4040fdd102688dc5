// What is measured of a mask, as scikit-image's regionprops defines it.
#pragma once

#include "core/annotations/annotation.h"

#include <opencv2/core/mat.hpp>

namespace pupil {

/// In pixels.
struct RegionShape {
    double area = 0;
    double perimeter = 0; ///< Along the middles of its outermost pixels.
    double convexArea = 0;
    QPointF centroid;     ///< With the first pixel's middle at 0.
    double majorAxis = 0; ///< With the minor, of the ellipse that has its second moments.
    double minorAxis = 0;
    qsizetype parts = 0;

    [[nodiscard]] double equivalentDiameter() const;
    [[nodiscard]] double eccentricity() const;
};

struct Intensity {
    double mean = 0;
    double lowest = 0;
    double highest = 0;
};

// These need a pixel.
[[nodiscard]] RegionShape shapeOf(const Mask& mask);
/// `values` are floats that show the image, as a rule at its own size.
[[nodiscard]] Intensity intensityIn(const Mask& mask, QSize image, const cv::Mat& values);

} // namespace pupil
