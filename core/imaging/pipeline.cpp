#include "core/imaging/pipeline.h"

#include "core/imaging/channels.h"
#include "core/imaging/shrink.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pupil {
namespace {

// Geometry is worked out in coordinates that run from -1 to 1 across an image, and maps output to source.
using Matrix = cv::Matx33d;

/// Every change draws its numbers even when it is off, so moving one slider leaves the others' effects alone.
double drawFactor(Random& random, double strength) {
    return std::pow(1 + strength, random.within(1));
}

double drawAngle(Random& random, double degrees) {
    return random.within(degrees) * std::numbers::pi / 180;
}

Matrix drawCrop(const cv::Vec2d& shown, const Augmentation& strengths, Random& random) {
    const double area = 1 - strengths.crop * random.unit();
    const double width = std::pow(area, random.between(0.2, 0.8));
    const cv::Vec2d part = shown.mul({width, area / width});
    const double zoom = drawFactor(random, strengths.zoom);
    const auto shift = [&](int axis) {
        return random.within(strengths.crop > 0 ? std::max(1.0, shown[axis]) - part[axis] : 0);
    };
    const double x = shift(0);
    const double y = shift(1);
    return {part[0] / zoom, 0, x, 0, part[1] / zoom, y, 0, 0, 1};
}

Matrix drawPose(const Augmentation& strengths, double aspect, Random& random) {
    const double angle = drawAngle(random, strengths.rotation);
    const double tiltX = random.within(strengths.warp / 2);
    const double tiltY = random.within(strengths.warp / 2);
    const double flipX = random.chance(strengths.flipHorizontal) ? -1 : 1;
    const double flipY = random.chance(strengths.flipVertical) ? -1 : 1;
    return Matrix(std::cos(angle), -std::sin(angle) / aspect, 0, std::sin(angle) * aspect, std::cos(angle), 0,
                  0, 0, 1) *
           Matrix(flipX, 0, 0, 0, flipY, 0, tiltX, tiltY, 1);
}

Matrix toPixels(cv::Size size) {
    return {
        size.width / 2.0, 0, (size.width - 1) / 2.0, 0, size.height / 2.0, (size.height - 1) / 2.0, 0, 0, 1};
}

/// To the coordinates of a Transform, in which a pixel's corner and not its middle has whole numbers.
Matrix toArea(const QRectF& area) {
    return {area.width() / 2, 0, area.center().x(), 0, area.height() / 2, area.center().y(), 0, 0, 1};
}

/// Brightness, contrast, saturation and hue are linear in RGB, so one pass does all four.
void recolour(cv::Mat& pixels, const Augmentation& strengths, Random& random) {
    const double brightness = drawFactor(random, strengths.brightness);
    const double contrast = drawFactor(random, strengths.contrast);
    const double saturation = 1 + random.within(strengths.saturation);
    const double hue = drawAngle(random, strengths.hue);
    if (brightness == 1 && contrast == 1 && saturation == 1 && hue == 0) {
        return;
    }
    const Matrix grey = cv::Vec3d(1, 1, 1) * cv::Matx13d(0.299, 0.587, 0.114);
    const Matrix quarterTurn = Matrix(0, -1, 1, 1, 0, -1, -1, 1, 0) * std::numbers::inv_sqrt3;
    const Matrix turn = std::cos(hue) * Matrix::eye() + std::sin(hue) * quarterTurn;
    const Matrix mix = brightness * contrast * (grey + saturation * (Matrix::eye() - grey) * turn);
    const cv::Scalar mean = cv::mean(pixels);
    const double offset = brightness * (1 - contrast) * (grey * cv::Vec3d(mean[0], mean[1], mean[2]))[0];
    cv::Mat affine;
    cv::hconcat(mix, cv::Vec3d::all(offset), affine);
    cv::transform(pixels, pixels, affine);
}

void degrade(cv::Mat& pixels, const Augmentation& strengths, Random& random) {
    const double blur = strengths.blur * random.unit() * 0.02 * std::min(pixels.cols, pixels.rows);
    const double noise = strengths.noise * random.unit() * 255;
    cv::RNG grain(random.next());
    if (blur > 0) {
        cv::GaussianBlur(pixels, pixels, {}, blur);
    }
    if (noise > 0) {
        cv::Mat speckle(pixels.size(), CV_16SC3);
        grain.fill(speckle, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(noise));
        cv::add(pixels, speckle, pixels, cv::noArray(), pixels.depth());
    }
    if (random.chance(strengths.erasing)) {
        const int width = cvCeil(pixels.cols * random.between(0.15, 0.5));
        const int height = cvCeil(pixels.rows * random.between(0.15, 0.5));
        const int x = random.below(pixels.cols - width + 1);
        const int y = random.below(pixels.rows - height + 1);
        grain.fill(pixels({x, y, width, height}), cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
    }
}

/// The part of an image's width and height that the network's input shows, about its middle.
cv::Vec2d shownPart(const Framing& framing, const QRect& part) {
    const double aspect = static_cast<double>(part.width()) / part.height() / framing.aspect();
    switch (framing.resize) {
    case Resize::Crop:
        return {std::min(1.0, 1 / aspect), std::min(1.0, aspect)};
    case Resize::Pad:
        return {std::max(1.0, 1 / aspect), std::max(1.0, aspect)};
    default:
        return {1, 1};
    }
}

} // namespace

/// With extra detail for crops to zoom into, but no more than the warp can shrink without a filter.
cv::Vec2d Pipeline::presizedSides() const {
    return cv::Vec2d(m_framing.size, m_framing.rows()) *
           std::min(1.4, (1 + m_augmentation.zoom) / std::sqrt(1 - m_augmentation.crop));
}

Image Pipeline::decode(const QString& path) const {
    const cv::Vec2d sides = presizedSides();
    return decodeImage(path, m_framing.needsAllPixels() ? 0 : cvCeil(1.5 * std::max(sides[0], sides[1])),
                       m_framing.exposure);
}

Presized Pipeline::presize(const QString& path) const try {
    return presize(decode(path));
} catch (const Error& error) {
    throw error.about(path);
}

Presized Pipeline::presize(const Image& image) const {
    return presize(image, regionIn(m_framing.region, image.fullSize));
}

Presized Pipeline::presize(const Image& image, const QRect& part) const {
    const cv::Vec2d sides = presizedSides();
    const cv::Vec2d shown = shownPart(m_framing, part);
    if (const QRect inside = part & QRect({}, image.fullSize); inside != part) {
        const cv::Mat own = image.cut(inside);
        cv::Mat padded = cv::Mat::zeros(part.height(), part.width(), own.type());
        own.copyTo(padded({inside.x() - part.x(), inside.y() - part.y(), own.cols, own.rows}));
        return {.pixels = presize({.pixels = padded, .fullSize = part.size()}, QRect({}, part.size())).pixels,
                .part = part};
    }
    const auto length = [&](int axis) {
        return cvRound(std::min(sides[axis] / shown[axis], 32000.0)); // OpenCV's limit
    };
    // A copy, or filters would read past the part's edge, and the cache would keep the whole image alive.
    const cv::Mat pixels = image.cut(part, cvCeil(1.5 * std::max(sides[0], sides[1])));
    return {.pixels = shrink(pixels, {length(0), length(1)}), .part = part};
}

/// The crop and the pose.
std::pair<Matrix, Matrix> Pipeline::drawGeometry(const QRect& part, Random& random) const {
    const Matrix crop = drawCrop(shownPart(m_framing, part), m_augmentation, random);
    return {crop, drawPose(m_augmentation, m_framing.aspect(), random)};
}

Transform Pipeline::transformOf(const QRect& part, Random random) const {
    const auto [crop, pose] = drawGeometry(part, random);
    return {toArea(QRectF(0, 0, m_framing.size, m_framing.rows())) * (toArea(part) * crop * pose).inv()};
}

Rendering Pipeline::apply(const Presized& image, Random random) const {
    const Transform transform = transformOf(image.part, random);
    if (image.pixels.channels() > 3) { // each three draw the same changes
        const auto change = [&](const cv::Mat& three) {
            return render({.pixels = three, .part = image.part}, random);
        };
        return {.pixels = byThrees(image.pixels, change), .transform = transform};
    }
    const cv::Size size(m_framing.size, m_framing.rows());
    const auto [crop, pose] = drawGeometry(image.part, random);
    cv::Mat pixels;
    cv::warpPerspective(image.pixels, pixels,
                        toPixels(image.pixels.size()) * crop * pose * toPixels(size).inv(), size,
                        cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                        m_framing.resize == Resize::Pad ? cv::BORDER_CONSTANT : cv::BORDER_REFLECT);
    // Changes of colour would drown the small difference of two channels that the model is to read.
    const bool subtracts = std::ranges::any_of(
        m_framing.exposure.contrasts, [](const Contrast& contrast) { return contrast.otherGain != 0; });
    recolour(pixels, subtracts ? Augmentation() : m_augmentation, random);
    degrade(pixels, m_augmentation, random);
    if (pixels.depth() != CV_8U) { // bytes saturate by themselves
        cv::threshold(pixels, pixels, 255, 0, cv::THRESH_TRUNC);
        cv::threshold(pixels, pixels, 0, 0, cv::THRESH_TOZERO);
    }
    return {.pixels = pixels, .transform = transform};
}

} // namespace pupil
