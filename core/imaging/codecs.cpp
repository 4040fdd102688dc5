#include "core/imaging/codecs.h"

#include "core/base/text.h"
#include "core/imaging/decode.h"

#include <opencv2/core.hpp>

namespace pupil::codec {

std::unique_lock<std::mutex> admit(qint64 width, qint64 height) {
    if (width <= 0 || height <= 0) {
        throw damaged();
    }
    if (width > pixelLimit / height) {
        throw Error(fill(tr("The image is %1 x %2, over the limit of %3 megapixels."), width, height,
                         pixelLimit / 1'000'000),
                    tr("Shrink it or cut it into parts."), Error::Kind::OverLimit);
    }
    static std::mutex oneAtATime;
    constexpr qint64 veryLarge = 52'000'000;
    return width * height > veryLarge ? std::unique_lock(oneAtATime) : std::unique_lock<std::mutex>();
}

Depth deepDepth(int bits, int channels) {
    return {.bits = bits, .full = std::exp2(bits) - 1, .channels = channels, .shown = channels};
}

cv::Mat floatsOf(const cv::Mat& pixels, int channel) {
    cv::Mat plane;
    cv::extractChannel(pixels, plane, channel);
    plane.convertTo(plane, CV_32F);
    return plane;
}

void setPlanes(Stored& stored, const cv::Mat& values) {
    stored.plane = [values](int channel) { return floatsOf(values, channel); };
    if (values.channels() == 4) {
        stored.plane(3).convertTo(stored.opacity, CV_32F, 1 / stored.depth.full);
    }
}

Error damaged(const QString& detail) {
    return {detail.isEmpty() ? tr("The file is damaged or cut short.")
                             : fill(tr("The file is damaged (%1)."), detail),
            tr("Copy it again from its source, or remove it."), Error::Kind::Damaged};
}

int exifOrientation(QByteArrayView exif) {
    if (exif.startsWith(QByteArrayView("Exif\0\0", 6))) {
        exif = exif.sliced(6);
    }
    const bool bigEndian = exif.startsWith("MM");
    const auto number = [&](qint64 at, int length) {
        qint64 value = 0;
        for (int i = 0; i < length && at + length <= exif.size(); ++i) {
            value = value << 8 | static_cast<uchar>(exif[bigEndian ? at + i : at + length - 1 - i]);
        }
        return value;
    };
    constexpr int orientationTag = 0x112;
    constexpr int longType = 4;
    const qint64 directory = number(4, 4);
    for (qint64 i = 0; i < number(directory, 2); ++i) {
        const qint64 entry = directory + 2 + 12 * i;
        if (number(entry, 2) == orientationTag) {
            const qint64 value = number(entry + 8, number(entry + 2, 2) == longType ? 4 : 2);
            return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
        }
    }
    return 1;
}

} // namespace pupil::codec
