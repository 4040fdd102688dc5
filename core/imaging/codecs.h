#pragma once

// What decode.cpp and the readers of single formats share.

#include "core/base/error.h"

#include <QByteArray>
#include <QSize>

#include <opencv2/core/mat.hpp>

#include <mutex>

namespace pupil::codec {

/// A picture as its file stores it.
struct Stored {
    cv::Mat pixels;      ///< 8-bit RGB.
    QSize fullSize;      ///< Before orientation.
    int orientation = 1; ///< As in EXIF, 1 to 8.
};

[[nodiscard]] Stored readJpeg(const QByteArray& bytes, int shortSide);
[[nodiscard]] Stored readTiff(const QByteArray& bytes);
[[nodiscard]] Stored readHeif(const QByteArray& bytes); ///< HEIC and AVIF.
/// PNG, BMP, GIF, WebP and floating-point TIFF. `declared` is the size that the header claims.
[[nodiscard]] Stored readWithOpenCv(const QByteArray& bytes, QSize declared);

/// Refuses a size over the pixel limit. For a very large picture it returns a lock to hold while decoding,
/// so that many threads do not fill the memory with one each.
[[nodiscard]] std::unique_lock<std::mutex> admit(qint64 width, qint64 height);

[[nodiscard]] Error damaged(const QString& detail = {});
[[nodiscard]] int exifOrientation(QByteArrayView exif);

enum class Alpha { Straight, Premultiplied };
[[nodiscard]] cv::Mat overWhite(const cv::Mat& rgba, Alpha alpha);

/// From CMYK as JPEG stores it, where 255 is no ink. With no ICC profile, the inks are taken as ideal.
[[nodiscard]] cv::Mat inksToRgb(const cv::Mat& inks, const QByteArray& profile);

} // namespace pupil::codec
