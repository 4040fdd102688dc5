#include "core/vision/heat_map.h"

#include <opencv2/imgproc.hpp>

namespace pupil {

cv::Mat heatColours(const cv::Mat& levels, double opacity) {
    cv::Mat_<cv::Vec4b> colours(levels.size());
    std::ranges::transform(cv::Mat_<float>(levels), colours.begin(), [opacity](float level) {
        const auto ramp = [level](double from, double to) {
            return std::clamp((level - from) / (to - from), 0.0, 1.0);
        };
        return cv::Vec4b(cv::Vec4d(255, std::lerp(70, 230, ramp(0.3, 1)), std::lerp(110, 0, ramp(0.1, 0.7)),
                                   255 * opacity * ramp(0.1, 0.8)));
    });
    return colours;
}

QList<QList<QPointF>> heatOutlines(const cv::Mat& levels) {
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(levels >= outlinedHeat, contours, cv::RETR_LIST, cv::CHAIN_APPROX_TC89_KCOS);
    QList<QList<QPointF>> lines;
    for (const std::vector<cv::Point>& contour : contours) {
        std::ranges::transform(contour, std::back_inserter(lines.emplace_back()), [&](cv::Point point) {
            return QPointF((point.x + 0.5) / levels.cols, (point.y + 0.5) / levels.rows);
        });
    }
    return lines;
}

} // namespace pupil
