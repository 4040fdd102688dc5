#pragma once

#include <opencv2/core/mat.hpp>

namespace pupil {

/// Spreads some of an image's levels over all from 0 to 255.
struct LevelStretch {
    double low = 0;
    double span = 255;

    [[nodiscard]] cv::Mat of(const cv::Mat& pixels) const;
};

/// From the ground to the brightest things, in all planes alike. It is at most eightfold, and so much less
/// that the ground's noise stays dark, or an empty image would seem full.
[[nodiscard]] LevelStretch stretchOf(const cv::Mat& pixels);

} // namespace pupil
