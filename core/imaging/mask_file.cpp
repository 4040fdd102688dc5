#include "core/imaging/mask_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/imaging/decode.h"
#include "core/imaging/viewing.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <png.h>

namespace pupil {
namespace {

using ColourMap = std::array<cv::Vec3b, 256>;

/// OpenCV gives only a palette's colours, and not their numbers.
std::optional<MaskFile> paletteMaskIn(const QByteArray& bytes) {
    png_image png{.version = PNG_IMAGE_VERSION};
    const auto release = qScopeGuard([&png] { png_image_free(&png); });
    if (png_image_begin_read_from_memory(&png, bytes.constData(), bytes.size()) == 0 ||
        (png.format & PNG_FORMAT_FLAG_COLORMAP) == 0 || qint64{png.width} * png.height > pixelLimit) {
        return {};
    }
    png.format = PNG_FORMAT_RGBA_COLORMAP;
    cv::Mat1b numbers(static_cast<int>(png.height), static_cast<int>(png.width));
    std::array<cv::Vec4b, 256> colours{};
    if (png_image_finish_read(&png, nullptr, numbers.data, 0, colours.data()) == 0) {
        return {};
    }
    MaskFile mask;
    numbers.convertTo(mask.values, CV_32S);
    for (const cv::Vec4b& colour : colours) {
        mask.palette << (colour[0] << 16 | colour[1] << 8 | colour[2]);
    }
    const auto isGrey = [](int colour) { return colour == (colour & 255) * 0x010101; };
    return std::ranges::all_of(mask.palette, isGrey) ? std::nullopt : std::optional(mask);
}

QByteArray encodePalette(const MaskFile& mask) {
    ColourMap colours{};
    std::ranges::transform(mask.palette, colours.begin(), [](int colour) {
        return cv::Vec3b(cv::Vec3i(colour >> 16, colour >> 8 & 255, colour & 255));
    });
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(mask.values.cols),
                  .height = static_cast<png_uint_32>(mask.values.rows),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = std::tuple_size_v<ColourMap>};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    QByteArray bytes(static_cast<qsizetype>(size), Qt::Uninitialized);
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, mask.values.data, 0, colours.data()) == 0) {
        throw Error(tr("The mask cannot be encoded."), tr("Report this."), Error::Kind::Failure);
    }
    return bytes.first(static_cast<qsizetype>(size));
}

} // namespace

MaskFile readMaskFile(const QString& path) try {
    if (path.endsWith(u".png", Qt::CaseInsensitive)) {
        if (const std::optional<MaskFile> mask = paletteMaskIn(readFile(path, imageByteLimit))) {
            return *mask;
        }
    }
    std::vector<cv::Mat> planes;
    const Depth depth =
        forEachChannel(path, {}, [&](int /*channel*/, const cv::Mat& values) { planes.push_back(values); });
    if (depth.pages > 1 || depth.stack.slices > 1 || depth.stack.times > 1) {
        throw Error(tr("It is a stack, and a mask has one plane."),
                    tr("Save each slice and its mask as files of their own."), Error::Kind::Unsupported);
    }
    double highest = 0;
    cv::minMaxLoc(planes.front(), nullptr, &highest);
    MaskFile mask{.areColours =
                      planes.size() == 3 && highest <= 255 &&
                      (cv::hasNonZero(planes[0] != planes[1]) || cv::hasNonZero(planes[0] != planes[2]))};
    // Floats hold all 24 bits.
    (mask.areColours ? cv::Mat(planes[0] * 65'536 + planes[1] * 256 + planes[2]) : planes.front())
        .convertTo(mask.values, CV_32S);
    return mask;
} catch (const Error& error) {
    throw error.about(path);
}

QByteArray encodeMask(const MaskFile& mask) {
    if (!mask.palette.isEmpty()) {
        return encodePalette(mask);
    }
    cv::Mat pixels = mask.values;
    if (mask.areColours) {
        cv::Mat3b colours(mask.values.size());
        for (auto next = colours.begin(); const int colour : cv::Mat1i(mask.values)) {
            *next++ = cv::Vec3i(colour & 255, colour >> 8 & 255, colour >> 16);
        }
        pixels = colours;
    }
    std::vector<uchar> bytes;
    cv::imencode(".png", pixels, bytes);
    return QByteArrayView(bytes).toByteArray();
}

} // namespace pupil
