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

/// An image as its file stores it.
struct Stored {
    cv::Mat pixels; ///< 8-bit RGB of the channels that are shown by default. Empty if `plane` must make it.
    QSize fullSize; ///< Before orientation.
    int orientation = 1; ///< As in EXIF, 1 to 8.
    Depth depth;
    std::function<cv::Mat(int channel)>
        plane;       ///< The file's own values as floats. Unset if `pixels` has all there is.
    cv::Mat opacity; ///< Floats from 0 to 1, for planes that have one.
};

struct Wish {
    int shortSide = 0; ///< As for decodeImage().
    bool keepsBits = false;
    bool picksChannels = false;
    StackView stack;        ///< Never `each`.
    bool isLiteral = false; ///< As in Exposure.
    QRect part;             ///< Only this, of an image that was too large to be given whole.
};

/// Gives a file to the reader of its format.
[[nodiscard]] Stored readStored(const QString& path, const Wish& wish);
/// The same for the name of a file or a part. Throws an Error if `each` leaves several images.
[[nodiscard]] Stored readPart(const QString& name, Wish wish);

[[nodiscard]] Stored readJpeg(const QByteArray& bytes, const Wish& wish);
[[nodiscard]] Stored readHeif(const QByteArray& bytes, const Wish& wish); ///< HEIC and AVIF.
/// PNG, BMP, GIF, WebP and Netpbm. `declared` is the size that the header claims.
[[nodiscard]] Stored readWithOpenCv(const QByteArray& bytes, QSize declared, const Wish& wish);

[[nodiscard]] Depth deepDepth(int bits, int channels); ///< Of one page of unsigned whole numbers.
[[nodiscard]] cv::Mat floatsOf(const cv::Mat& pixels, int channel);
/// Makes planes of grey, RGB or RGBA values that are as deep as `stored` says.
void setPlanes(Stored& stored, const cv::Mat& values);

/// Refuses a size over the pixel limit. For a very large image it returns a lock to hold while decoding,
/// so that many threads do not fill the memory with one each.
[[nodiscard]] std::unique_lock<std::mutex> admit(qint64 width, qint64 height);

[[nodiscard]] Error damaged(const QString& detail = {});
[[nodiscard]] int exifOrientation(QByteArrayView exif);

enum class Alpha { Straight, Premultiplied };

} // namespace pupil::codec
