#include "core/imaging/stretch.h"

#include <algorithm>

namespace pupil {

cv::Mat LevelStretch::of(const cv::Mat& pixels) const {
    cv::Mat stretched;
    pixels.convertTo(stretched, -1, 255 / span, -255 * low / span);
    if (stretched.depth() != CV_8U) {
        const cv::Mat values = stretched.reshape(1);
        cv::min(values, 255, values);
        cv::max(values, 0, values);
    }
    return stretched;
}

LevelStretch stretchOf(const cv::Mat& pixels) {
    std::vector<float> levels;
    for (int y = 0; y < pixels.rows; y += 1 + static_cast<int>(pixels.total() >> 20)) {
        std::vector<float> row;
        pixels.row(y).reshape(1).convertTo(row, CV_32F);
        levels.insert(levels.end(), row.begin(), row.end());
    }
    const auto levelAt = [&](double share) -> double {
        const auto place =
            levels.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(levels.size() - 1));
        std::ranges::nth_element(levels, place);
        return *place;
    };
    const double ground = levelAt(0.01);
    const double brightest =
        std::max(levelAt(0.998) - ground, (levelAt(0.99995) - ground) / 2); // however few
    const double noise = levelAt(0.25) - ground;
    const double span = std::clamp(std::max(brightest, 12 * noise), 32.0, 255.0);
    return {.low = std::min(ground, 255 - span), .span = span};
}

} // namespace pupil
