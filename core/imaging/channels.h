// Images with more than three planes.
#pragma once

#include "core/imaging/exposure.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace pupil {

/// Gives `change` three planes at a time, which is as many as OpenCV's filters take, and joins its results.
[[nodiscard]] cv::Mat byThrees(const cv::Mat& pixels, const std::function<cv::Mat(const cv::Mat&)>& change);

/// RGB in which the planes are red, green, blue, cyan, magenta and yellow in turn. Three stay as they are.
[[nodiscard]] cv::Mat compositeOf(const cv::Mat& pixels);

/// What the backbone is shown: three rows of floats for each pass, with a weight for each plane and then an
/// offset.
[[nodiscard]] cv::Mat mixOf(const Exposure& exposure);

/// Where part `index` begins when `count` neighbours are averaged into `parts`.
[[nodiscard]] constexpr int binStart(int index, int count, int parts) {
    return index * count / parts;
}

} // namespace pupil
