#pragma once

#include <QList>
#include <QPointF>

#include <opencv2/core/mat.hpp>

namespace pupil {

// How a map of levels from 0 to 1 is laid over an image.

inline constexpr double usualHeatOpacity = 0.6;
inline constexpr double outlinedHeat = 0.5;

/// RGBA: clear where there is no heat, and from red to yellow where there is, so that it never darkens the
/// rest.
[[nodiscard]] cv::Mat heatColours(const cv::Mat& levels, double opacity = usualHeatOpacity);
/// Closed lines around the hot parts, in shares of the map's width and height.
[[nodiscard]] QList<QList<QPointF>> heatOutlines(const cv::Mat& levels);

} // namespace pupil
