#include "core/imaging/sketch.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

cv::Mat greysOf(const QByteArray& sketch) {
    cv::Mat greys(sketchSide, sketchSide, CV_8U);
    std::copy_n(sketch.constData(), greys.total(), greys.data);
    return greys;
}

} // namespace

QByteArray makeSketch(const cv::Mat& pixels) {
    cv::Mat small;
    cv::resize(pixels, small, {sketchSide, sketchSide}, 0, 0, cv::INTER_AREA);
    cv::cvtColor(small, small, cv::COLOR_RGB2YCrCb);
    const cv::Scalar mean = cv::mean(small);
    cv::Mat greys;
    cv::extractChannel(small, greys, 0);
    return QByteArray(greys.ptr<char>(), static_cast<qsizetype>(greys.total())) +
           static_cast<char>(cvRound(mean[1])) + static_cast<char>(cvRound(mean[2]));
}

cv::Mat patternOf(const QByteArray& sketch) {
    cv::Mat greys;
    cv::Mat surroundings;
    greysOf(sketch).convertTo(greys, CV_32F);
    cv::blur(greys, surroundings, {3, 3});
    const cv::Mat contrasts = greys - surroundings;
    const double length = cv::norm(contrasts);
    constexpr double leastGreyLevels = 1;
    return length < leastGreyLevels * sketchSide ? cv::Mat() : cv::Mat(contrasts.reshape(1, 1) / length);
}

bool hasDarkGround(const QByteArray& sketch) {
    constexpr int dark = 48;
    return sketch.size() == sketchBytes &&
           2 * cv::countNonZero(greysOf(sketch) < dark) > sketchSide * sketchSide;
}

bool haveLikeColours(const QByteArray& a, const QByteArray& b) {
    const auto apart = [&](int i) { return std::abs(static_cast<uchar>(a[i]) - static_cast<uchar>(b[i])); };
    constexpr int tolerance = 12;
    return std::max(apart(sketchBytes - 2), apart(sketchBytes - 1)) <= tolerance;
}

double brightnessOf(const QByteArray& sketch) {
    const auto chroma = [&](int i) { return static_cast<uchar>(sketch[i]) - 128; };
    // The means of the columns of the matrix that takes YCrCb to RGB.
    return cv::mean(greysOf(sketch))[0] + 0.230 * chroma(sketchBytes - 2) + 0.476 * chroma(sketchBytes - 1);
}

int highlightOf(const QByteArray& sketch) {
    int brightest = 0;
    for (const char level : QByteArrayView(sketch).left(sketchSide * sketchSide)) {
        brightest = std::max<int>(brightest, static_cast<uchar>(level));
    }
    return brightest;
}

float sharpnessOf(const cv::Mat& pixels) {
    cv::Mat grey;
    cv::Mat blurred;
    cv::cvtColor(pixels, grey, cv::COLOR_RGB2GRAY);
    grey.convertTo(grey, CV_32F);
    cv::GaussianBlur(grey, blurred, {}, 1.5);
    const auto edges = [](const cv::Mat& image) {
        cv::Mat across;
        cv::Mat down;
        cv::Sobel(image, across, CV_32F, 1, 0, 1);
        cv::Sobel(image, down, CV_32F, 0, 1, 1);
        return std::hypot(cv::norm(across), cv::norm(down));
    };
    const double before = edges(grey);
    return before > 0 ? static_cast<float>(1 - edges(blurred) / before) : 0;
}

} // namespace pupil
