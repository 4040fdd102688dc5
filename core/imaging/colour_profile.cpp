#include "core/imaging/colour_profile.h"

#include <QCache>

#include <lcms2.h>
#include <opencv2/core.hpp>

#include <memory>
#include <mutex>

namespace pupil::codec {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using IccTransform = std::shared_ptr<void>;

/// Has neither member if there is nothing to do.
struct SrgbConversion {
    IccTransform colours;
    cv::Mat greys; ///< A look-up table.
};

/// The many profiles that stand for sRGB differ from it by rounding.
constexpr int srgbTolerance = 2;

IccTransform transformOf(const IccProfile& profile, cmsUInt32Number from, cmsUInt32Number to) {
    const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    // A table that is sampled from the profile would be too coarse near black for 16 bits.
    const cmsUInt32Number flags = cmsFLAGS_NOCACHE | (T_BYTES(from) == 2 ? cmsFLAGS_NOOPTIMIZE : 0);
    void* transform = cmsCreateTransform(profile.get(), from, srgb.get(), to, INTENT_PERCEPTUAL, flags);
    return transform != nullptr ? IccTransform(transform, cmsDeleteTransform) : nullptr;
}

/// Empty if the transform fails or changes nothing.
cv::Mat changedProbes(const IccProfile& profile, const cv::Mat& probes) {
    const bool isGrey = probes.channels() == 1;
    const IccTransform transform = transformOf(profile, isGrey ? TYPE_GRAY_8 : TYPE_RGB_8, TYPE_RGB_8);
    if (!transform) {
        return {};
    }
    cv::Mat changed(probes.size(), CV_8UC3);
    cmsDoTransform(transform.get(), probes.data, changed.data, probes.total());
    if (isGrey) {
        cv::extractChannel(changed.clone(), changed, 1);
    }
    return cv::norm(changed, probes, cv::NORM_INF) > srgbTolerance ? changed : cv::Mat();
}

cv::Mat greyProbes() {
    cv::Mat probes(1, 256, CV_8U);
    for (int i = 0; i < probes.cols; ++i) {
        probes.at<uchar>(i) = static_cast<uchar>(i);
    }
    return probes;
}

/// Without pure colours, in whose empty channels rounding is magnified.
cv::Mat colourProbes() {
    cv::Mat probes(1, 64, CV_8UC3);
    const auto level = [](int step) { return static_cast<uchar>(48 + 64 * (step % 4)); };
    for (int i = 0; i < probes.cols; ++i) {
        probes.at<cv::Vec3b>(i) = {level(i), level(i / 4), level(i / 16)};
    }
    return probes;
}

SrgbConversion makeConversion(const QByteArray& bytes, int type) {
    const IccProfile profile(cmsOpenProfileFromMem(bytes.constData(), bytes.size()), cmsCloseProfile);
    const cmsColorSpaceSignature space = profile ? cmsGetColorSpace(profile.get()) : cmsSigCmykData;
    const bool isDeep = CV_MAT_DEPTH(type) == CV_16U;
    if (space == cmsSigGrayData && !isDeep) {
        return {.greys = changedProbes(profile, greyProbes())};
    }
    if (space != cmsSigRgbData || CV_MAT_CN(type) < 3 || changedProbes(profile, colourProbes()).empty()) {
        return {};
    }
    const cmsUInt32Number layout = (isDeep ? TYPE_RGB_16 : TYPE_RGB_8) | EXTRA_SH(CV_MAT_CN(type) - 3);
    return {.colours = transformOf(profile, layout, layout)};
}

SrgbConversion conversionFor(const QByteArray& profile, int type) {
    static std::mutex guard;
    static QCache<std::pair<QByteArray, int>, SrgbConversion> known(32);
    const std::scoped_lock lock(guard);
    if (const SrgbConversion* conversion = known.object({profile, type})) {
        return *conversion;
    }
    SrgbConversion conversion = makeConversion(profile, type);
    // The caller's bytes may be a view of memory that it frees.
    known.insert({QByteArray(profile.constData(), profile.size()), type}, new SrgbConversion(conversion));
    return conversion;
}

/// Masks count their classes from 0, and keep 255 for what has none.
bool holdsClassNumbers(const cv::Mat& grey) {
    constexpr int mostClasses = 32;
    return cv::countNonZero((grey > mostClasses) & (grey < 255)) == 0;
}

/// Readers give grey as three equal channels too.
void convertGreys(cv::Mat& pixels, const cv::Mat& table) {
    std::vector<cv::Mat> planes;
    cv::split(pixels, planes);
    const int colours = pixels.channels() < 3 ? 1 : 3;
    for (int c = 1; c < colours; ++c) {
        if (cv::norm(planes[0], planes[c], cv::NORM_INF) > 0) {
            return;
        }
        planes[c] = planes[0];
    }
    if (!holdsClassNumbers(planes[0])) {
        cv::LUT(planes[0], table, planes[0]);
        cv::merge(planes, pixels);
    }
}

} // namespace

void convertToSrgb(cv::Mat& pixels, const QByteArray& profile) {
    if (profile.isEmpty() || (pixels.depth() != CV_8U && pixels.depth() != CV_16U) || pixels.channels() > 4) {
        return;
    }
    const SrgbConversion conversion = conversionFor(profile, pixels.type());
    if (!conversion.greys.empty()) {
        convertGreys(pixels, conversion.greys);
    }
    for (int y = 0; conversion.colours && y < pixels.rows; ++y) {
        cmsDoTransform(conversion.colours.get(), pixels.ptr(y), pixels.ptr(y), pixels.cols);
    }
}

cv::Mat inksToRgb(const cv::Mat& inks, const QByteArray& profile) {
    cv::Mat rgb(inks.size(), CV_8UC3);
    const IccProfile press(cmsOpenProfileFromMem(profile.constData(), profile.size()), cmsCloseProfile);
    if (const IccTransform transform = press ? transformOf(press, TYPE_CMYK_8_REV, TYPE_RGB_8) : nullptr) {
        cmsDoTransform(transform.get(), inks.data, rgb.data, inks.total());
        return rgb;
    }
    std::vector<cv::Mat> planes;
    cv::split(inks, planes);
    for (int c = 0; c < 3; ++c) {
        cv::multiply(planes[c], planes[3], planes[c], 1.0 / 255);
    }
    cv::merge(planes.data(), 3, rgb);
    return rgb;
}

} // namespace pupil::codec
