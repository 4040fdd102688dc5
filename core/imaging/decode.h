#pragma once

#include <QSize>
#include <QString>

#include <opencv2/core/mat.hpp>

namespace pupil {

inline constexpr qint64 pixelLimit = qint64{1} << 28;
inline constexpr qint64 pictureByteLimit = (qint64{1} << 31) - 1;

struct Picture {
    cv::Mat pixels; ///< 8-bit RGB, upright, with transparency laid over white.
    QSize fullSize; ///< Upright size in the file, which `pixels` may be smaller than.
};

[[nodiscard]] bool hasPictureExtension(const QString& path);
/// Whether a file is meant as a picture, by its extension or else by its first bytes.
[[nodiscard]] bool looksLikePicture(const QString& path);

/// The one decoder behind thumbnails, the viewer, training and prediction. The format is told from the
/// content. With `shortSide`, it may save time by giving a smaller picture, whose shorter side is at
/// least that. Throws an Error that says why a file is unreadable.
[[nodiscard]] Picture decodePicture(const QString& path, int shortSide = 0);

/// RGB pixels in the format of an extension such as ".png".
[[nodiscard]] QByteArray encodePicture(const cv::Mat& pixels, const QString& extension);
/// Writes RGB pixels in the format that the path's extension names.
void savePicture(const cv::Mat& pixels, const QString& path);

} // namespace pupil
