#include "core/imaging/shrink.h"

#include "core/imaging/channels.h"
#include "core/imaging/decode.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

/// Area averaging alone leaves bands where the ratio is not a whole number. This blur before it makes the
/// two together as wide as a triangle filter.
cv::Mat blurKernel(int from, int to) {
    const double ratio = static_cast<double>(from) / to;
    const double sigma = std::sqrt((ratio * ratio - 1) / 12);
    return cv::getGaussianKernel(2 * static_cast<int>(std::ceil(2.5 * sigma)) + 1, sigma, CV_32F);
}

cv::Mat averaged(const cv::Mat& pixels, cv::Size size) {
    cv::Mat result;
    cv::resize(pixels, result, size, 0, 0, cv::INTER_AREA);
    return result;
}

} // namespace

cv::Mat shrink(const cv::Mat& pixels, cv::Size size) {
    // INTER_AREA stops averaging along both axes if either grows.
    size = {std::clamp(size.width, 1, pixels.cols), std::clamp(size.height, 1, pixels.rows)};
    if (size == pixels.size()) {
        return pixels;
    }
    if (pixels.channels() > 4) {
        return byThrees(pixels, [size](const cv::Mat& three) { return shrink(three, size); });
    }
    const auto halved = [](int from, int to) { return from >= 4 * to ? from / 2 : from; };
    cv::Mat current = pixels;
    while (current.cols >= 4 * size.width || current.rows >= 4 * size.height) {
        current = averaged(current, {halved(current.cols, size.width), halved(current.rows, size.height)});
    }
    cv::Mat blurred;
    cv::sepFilter2D(current, blurred, -1, blurKernel(current.cols, size.width),
                    blurKernel(current.rows, size.height));
    return averaged(blurred, size);
}

cv::Mat makeThumbnail(const QString& path, int side, const Exposure& exposure) {
    const cv::Mat pixels = asBytes(decodeImage(path, side, exposure).pixels);
    const double scale = static_cast<double>(side) / std::max(pixels.cols, pixels.rows);
    return shrink(pixels, {cvRound(pixels.cols * scale), cvRound(pixels.rows * scale)});
}

} // namespace pupil
