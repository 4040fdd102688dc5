#include "core/dataset/sample.h"

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/shrink.h"

#include <opencv2/imgproc.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace pupil {
namespace {

constexpr int imagesPerClass = 80;
constexpr int sampleSide = 128;
constexpr int canvas = 3 * sampleSide; // drawn large and shrunk, for smooth edges

/// Every microbe is a thick line: short and fat, long and straight, or thin and wavy.
struct Microbe {
    const char* name;
    double length;
    double thickness;
    double wave;
    std::array<double, 3> stain; ///< Its usual colour.
};
constexpr std::array microbes{Microbe{"cocci", 0, 44, 0, {120, 70, 180}},
                              Microbe{"rods", 100, 24, 0, {205, 80, 130}},
                              Microbe{"spirals", 140, 10, 15, {80, 130, 140}}};

void drawMicrobe(cv::Mat& slide, const Microbe& microbe, const cv::Scalar& stain, Random& random) {
    const cv::Point2d centre{random.between(0.12, 0.88) * canvas, random.between(0.12, 0.88) * canvas};
    const double angle = random.between(0, std::numbers::pi);
    const double scale = random.between(0.8, 1.2);
    const cv::Point2d along(std::cos(angle) * scale, std::sin(angle) * scale);
    const cv::Point2d across(-along.y, along.x);
    std::vector<cv::Point> line;
    for (int i = -20; i <= 20; ++i) {
        const double t = i / 40.0;
        line.emplace_back(centre + along * microbe.length * t + across * microbe.wave * std::sin(t * 18));
    }
    const int thickness = cvRound(microbe.thickness * scale);
    cv::polylines(slide, line, false, stain * 0.6, thickness + 5, cv::LINE_AA);
    cv::polylines(slide, line, false, stain, thickness, cv::LINE_AA);
}

cv::Mat drawSlide(const Microbe& microbe, Random random) {
    const auto colour = [&](const cv::Scalar& mean, double reach) {
        return mean + cv::Scalar{random.within(reach), random.within(reach), random.within(reach)};
    };
    cv::Mat slide(canvas, canvas, CV_8UC3, colour({236, 229, 230}, 12));
    const cv::Scalar stain = colour({microbe.stain[0], microbe.stain[1], microbe.stain[2]}, 35);
    for (int count = 4 + random.below(4); count > 0; --count) {
        drawMicrobe(slide, microbe, stain, random);
    }
    return shrink(slide, {sampleSide, sampleSide});
}

} // namespace

QString sampleFolder() {
    return cacheFolder() + "/Microbes";
}

QString drawSample(Job& job) {
    const QString folder = sampleFolder();
    const int total = imagesPerClass * static_cast<int>(microbes.size());
    for (int i = 0; i < total; ++i) {
        job.report(tr("Drawing the sample"), i, total);
        const Microbe& microbe = microbes.at(i / imagesPerClass);
        const QString classFolder = folder + u'/' + microbe.name;
        makeFolder(classFolder);
        saveImage(drawSlide(microbe, {static_cast<std::uint64_t>(i)}),
                  fill("%1/%2_%3.png", classFolder, microbe.name, i % imagesPerClass + 1));
    }
    return folder;
}

} // namespace pupil
