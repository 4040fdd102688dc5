#include "core/imaging/transparency.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace pupil::codec {
namespace {

constexpr int whiteGround = 255;

/// How much of something is of each tone.
struct Tones {
    qint64 all = 0;
    qint64 light = 0;
    qint64 white = 0; ///< These are light too.
    qint64 dark = 0;

    void add(const cv::Vec4b& pixel, Alpha alpha, qint64 weight) {
        const int full = alpha == Alpha::Straight ? 255 : pixel[3];
        const auto [lowest, highest] = std::minmax({pixel[0], pixel[1], pixel[2]});
        all += weight;
        light += 4 * lowest >= 3 * full ? weight : 0;
        white += 16 * lowest >= 15 * full ? weight : 0;
        dark += 4 * highest < full ? weight : 0;
    }
};

/// Soft strokes that were drawn on transparent black fade in colour too, whatever their file says.
Alpha apparentAlphaOf(const cv::Mat& rgba) {
    for (int y = 0; y < rgba.rows; ++y) {
        for (const cv::Vec4b& pixel : std::span(rgba.ptr<cv::Vec4b>(y), rgba.cols)) {
            if (pixel[3] > 0 && std::max({pixel[0], pixel[1], pixel[2]}) > pixel[3] + 1) {
                return Alpha::Straight;
            }
        }
    }
    return Alpha::Premultiplied;
}

/// Each step in opacity counts for the pixel on its more opaque side.
Tones outlineOf(const cv::Mat& rgba, Alpha alpha) {
    Tones outline;
    const auto step = [&](const cv::Vec4b& a, const cv::Vec4b& b) {
        if (a[3] != b[3]) {
            outline.add(a[3] > b[3] ? a : b, alpha, std::abs(a[3] - b[3]));
        }
    };
    for (int y = 0; y < rgba.rows; ++y) {
        const auto* row = rgba.ptr<cv::Vec4b>(y);
        const auto* above = rgba.ptr<cv::Vec4b>(std::max(y - 1, 0));
        for (int x = 0; x < rgba.cols; ++x) {
            step(row[x], row[std::max(x - 1, 0)]);
            step(row[x], above[x]);
        }
    }
    return outline;
}

/// By the square of opacity, so that the faint noise of a lossy alpha has no say.
Tones areaOf(const cv::Mat& rgba, Alpha alpha) {
    Tones area;
    for (int y = 0; y < rgba.rows; ++y) {
        for (const cv::Vec4b& pixel : std::span(rgba.ptr<cv::Vec4b>(y), rgba.cols)) {
            area.add(pixel, alpha, qint64{pixel[3]} * pixel[3]);
        }
    }
    return area;
}

/// Programs that know of no alpha leave its byte at zero. An image that is all zeros is an empty canvas.
bool lacksAlpha(const cv::Scalar& sums) {
    return sums[3] == 0 && sums != cv::Scalar();
}

cv::Mat overGround(const cv::Mat& rgba, Alpha alpha, int ground) {
    cv::Mat rgb(rgba.size(), CV_8UC3);
    for (int y = 0; y < rgba.rows; ++y) {
        const auto* from = rgba.ptr<cv::Vec4b>(y);
        auto* to = rgb.ptr<cv::Vec3b>(y);
        for (int x = 0; x < rgba.cols; ++x) {
            const int opacity = from[x][3];
            const int behind = ((255 - opacity) * ground + 127) / 255;
            for (int c = 0; c < 3; ++c) {
                const int own = alpha == Alpha::Straight ? (from[x][c] * opacity + 127) / 255 : from[x][c];
                to[x][c] = static_cast<uchar>(std::min(255, own + behind));
            }
        }
    }
    return rgb;
}

/// Has the tones of the planes, which depend on each pixel's lowest and highest value.
cv::Mat extremesOf(std::span<const cv::Mat> planes, const cv::Mat& opacity) {
    cv::Mat lowest = planes.front().clone();
    cv::Mat highest = lowest.clone();
    for (const cv::Mat& plane : planes.subspan(1)) {
        cv::min(lowest, plane, lowest);
        cv::max(highest, plane, highest);
    }
    cv::Mat rgba;
    cv::merge(std::vector<cv::Mat>{lowest, highest, highest, opacity * 255}, rgba);
    rgba.convertTo(rgba, CV_8U);
    return rgba;
}

} // namespace

int groundFor(const cv::Mat& rgba) {
    const Alpha alpha = apparentAlphaOf(rgba);
    const Tones outline = outlineOf(rgba, alpha);
    if (3 * outline.light <= outline.all) {
        return whiteGround;
    }
    // A page or a photographed object with a light edge has more to show than its outline.
    const Tones area = areaOf(rgba, alpha);
    const bool isAllLight = 100 * area.light >= 99 * area.all;
    const bool isSparse = 2 * area.all < static_cast<qint64>(rgba.total()) * 255 * 255;
    if (!isAllLight && (!isSparse || 3 * area.white < area.all)) {
        return whiteGround;
    }
    return 100 * area.dark > area.all ? 128 : 0;
}

cv::Mat flatten(const cv::Mat& rgba, Alpha alpha, bool isLiteral) {
    const cv::Scalar sums = cv::sum(rgba);
    if (sums[3] == 255 * static_cast<double>(rgba.total()) || (!isLiteral && lacksAlpha(sums))) {
        cv::Mat rgb;
        cv::cvtColor(rgba, rgb, cv::COLOR_RGBA2RGB);
        return rgb;
    }
    return overGround(rgba, alpha, isLiteral ? whiteGround : groundFor(rgba));
}

void flattenPlanes(std::span<cv::Mat> planes, const cv::Mat& opacity, bool isLiteral) {
    if (opacity.empty() || planes.empty()) {
        return;
    }
    int ground = whiteGround;
    if (!isLiteral) {
        const cv::Mat rgba = extremesOf(planes, opacity);
        if (lacksAlpha(cv::sum(rgba))) {
            return;
        }
        ground = groundFor(rgba);
    }
    for (cv::Mat& plane : planes) {
        cv::subtract(ground, opacity.mul(ground - plane), plane);
    }
}

} // namespace pupil::codec
