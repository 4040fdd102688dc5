#pragma once

// What decode.cpp and the readers of single formats share.

#include "core/base/error.h"
#include "core/imaging/exposure.h"

#include <QByteArray>
#include <QRect>

#include <opencv2/core/mat.hpp>

#include <functional>
#include <mutex>

namespace pupil::codec {

/// A picture as its file stores it.
struct Stored {
    cv::Mat pixels; ///< 8-bit RGB of the channels that are shown by default. Empty if `plane` must make it.
    QSize fullSize; ///< Before orientation.
    int orientation = 1; ///< As in EXIF, 1 to 8.
    Depth depth;
    std::function<cv::Mat(int channel)>
        plane;       ///< In the file's own values. Unset if `pixels` has all there is.
    cv::Mat opacity; ///< Floats from 0 to 1, for planes that have one.
};

struct Wish {
    int shortSide = 0; ///< As for decodePicture().
    bool keepsBits = false;
    bool picksChannels = false;
    StackView stack;        ///< Never `each`.
    bool isLiteral = false; ///< As in Exposure.
    QRect part;             ///< Only this, of an image that was too large to be given whole.
};

[[nodiscard]] Stored readJpeg(const QByteArray& bytes, const Wish& wish);
[[nodiscard]] Stored readHeif(const QByteArray& bytes, const Wish& wish); ///< HEIC and AVIF.
/// PNG, BMP, GIF, WebP and Netpbm. `declared` is the size that the header claims.
[[nodiscard]] Stored readWithOpenCv(const QByteArray& bytes, QSize declared, const Wish& wish);

[[nodiscard]] Depth deepDepth(int bits, int channels); ///< Of one page of unsigned whole numbers.
/// Makes planes of grey, RGB or RGBA values that are as deep as `stored` says.
void setPlanes(Stored& stored, const cv::Mat& values);

/// Refuses a size over the pixel limit. For a very large picture it returns a lock to hold while decoding,
/// so that many threads do not fill the memory with one each.
[[nodiscard]] std::unique_lock<std::mutex> admit(qint64 width, qint64 height);

[[nodiscard]] Error damaged(const QString& detail = {});
[[nodiscard]] int exifOrientation(QByteArrayView exif);

enum class Alpha { Straight, Premultiplied };

/// From CMYK as JPEG stores it, where 255 is no ink. With no ICC profile, the inks are taken as ideal.
[[nodiscard]] cv::Mat inksToRgb(const cv::Mat& inks, const QByteArray& profile);

} // namespace pupil::codec
