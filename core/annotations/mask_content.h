#pragma once

#include <opencv2/core/mat.hpp>

namespace pupil {

/// What tells a mask from a photograph, in 8-bit RGB pixels.
struct MaskContent {
    bool isFlat = false; ///< It is made of areas of one value, perhaps with soft edges.
    bool isDim = false;  ///< Its values are small numbers, which look black.
    bool isWhiteOnBlack = false;
    int values = 0; ///< That fill an area, with the background. 2 for a mask with soft edges.
    int areas = 0;  ///< Connected ones of those values.
};

[[nodiscard]] MaskContent maskContentOf(const cv::Mat& pixels);

} // namespace pupil
