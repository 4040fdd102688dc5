#pragma once

#include "core/imaging/exposure.h"

#include <QString>

#include <opencv2/core/mat.hpp>

namespace pupil {

/// Shrinks to at most `size` along each axis, filtering away detail that would turn into false patterns.
[[nodiscard]] cv::Mat shrink(const cv::Mat& pixels, cv::Size size);

/// The file's image in bytes, with its longer side at most `side`.
[[nodiscard]] cv::Mat makeThumbnail(const QString& path, int side, const Exposure& exposure = {});

} // namespace pupil
