#include "core/imaging/codecs.h"

#include <QtEndian>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil::codec {
namespace {

/// A grey PNG can name one value as transparent, which OpenCV does not report. Returns it on the scale
/// of the decoded pixels, or -1.
int transparentGrey(QByteArrayView png) {
    constexpr qsizetype firstChunk = 8;
    constexpr qsizetype depthAt = 24;
    if (!png.startsWith("\x89PNG")) {
        return -1;
    }
    for (qsizetype at = firstChunk; at + 10 <= png.size();
         at += 12 + qsizetype{qFromBigEndian<quint32>(png.constData() + at)}) {
        if (png.sliced(at + 4, 4) == "tRNS") {
            const int value = static_cast<uchar>(png[at + 8]) << 8 | static_cast<uchar>(png[at + 9]);
            const int depth = static_cast<uchar>(png[depthAt]);
            return depth < 8 ? value * 255 / ((1 << depth) - 1) : value;
        }
    }
    return -1;
}

/// OpenCV takes a BMP with the 12-byte header for grey unless it is asked for colour.
bool isOldestBmp(QByteArrayView bytes) {
    return bytes.startsWith("BM") && bytes.mid(14).startsWith('\x0c');
}

} // namespace

Stored readWithOpenCv(const QByteArray& bytes, QSize declared, const Wish& wish) {
    const auto turn = admit(declared.width(), declared.height());
    std::vector<int> kinds;
    std::vector<cv::Mat> metadata;
    // IMREAD_UNCHANGED is the one mode that keeps alpha, and it leaves EXIF orientation to the caller.
    cv::Mat pixels = cv::imdecodeWithMetadata(
        cv::_InputArray(reinterpret_cast<const uchar*>(bytes.constData()), static_cast<int>(bytes.size())),
        kinds, metadata, isOldestBmp(bytes) ? cv::IMREAD_COLOR : cv::IMREAD_UNCHANGED);
    if (pixels.empty()) {
        throw damaged();
    }

    Stored stored{.fullSize = {pixels.cols, pixels.rows}};
    for (size_t i = 0; i < kinds.size(); ++i) {
        if (kinds[i] == cv::IMAGE_METADATA_EXIF) {
            stored.orientation =
                exifOrientation({metadata[i].data, static_cast<qsizetype>(metadata[i].total())});
        }
    }
    if (const int key = pixels.channels() == 1 ? transparentGrey(bytes) : -1; key >= 0) {
        pixels.setTo(pixels.depth() == CV_8U ? 255 : 65535, pixels == key);
    }
    if (pixels.depth() == CV_16U) {
        stored.depth = deepDepth(16, std::min(3, pixels.channels()));
        if (wish.keepsBits || wish.picksChannels) {
            if (pixels.channels() > 1) {
                cv::cvtColor(pixels, pixels,
                             pixels.channels() == 4 ? cv::COLOR_BGRA2RGBA : cv::COLOR_BGR2RGB);
            }
            setPlanes(stored, pixels);
            return stored;
        }
        pixels.convertTo(pixels, CV_8U, 1.0 / 257);
    }
    if (pixels.channels() == 4) {
        pixels = overWhite(pixels, Alpha::Straight);
    }
    cv::cvtColor(pixels, stored.pixels, pixels.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
    return stored;
}

} // namespace pupil::codec
