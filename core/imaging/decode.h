#pragma once

#include "core/imaging/exposure.h"

#include <QRect>
#include <QString>

#include <opencv2/core/mat.hpp>

#include <functional>

namespace pupil {

inline constexpr qint64 pixelLimit = qint64{1} << 28;
inline constexpr qint64 imageByteLimit = (qint64{1} << 31) - 1;

struct Image {
    /// RGB or its exposure's planes, from 0 to 255, upright and opaque. Floats if that has a range.
    cv::Mat pixels;
    QSize fullSize; ///< Upright size in the file, which `pixels` may be smaller than.
    Depth depth;
    /// Set for a slide of which `pixels` is only an overview. Takes an area and a `shortSide`, and reads the
    /// file.
    std::function<cv::Mat(const QRect&, int)> part;

    /// Pixels of their own, which may be fewer than the area has. `shortSide` is as for decodeImage().
    [[nodiscard]] cv::Mat cut(const QRect& area, int shortSide = 0) const;
};

[[nodiscard]] bool hasImageExtension(const QString& path);
/// Whether a file is meant as an image, by its extension or else by its first bytes.
[[nodiscard]] bool looksLikeImage(const QString& path);
/// The axes of all that an image file holds. Throws an Error that says why it is unreadable.
[[nodiscard]] QList<Series> seriesOf(const QString& path);

/// The one decoder behind thumbnails, the viewer, training and prediction. The format is told from the
/// content. With `shortSide`, it may save time by giving a smaller image, whose shorter side is at
/// least that. Throws an Error that says why a file is unreadable.
[[nodiscard]] Image decodeImage(const QString& path, int shortSide = 0, const Exposure& exposure = {});

/// The same in bytes, with its depth's spans. A deep image is shown from its own darkest to its brightest.
[[nodiscard]] Image surveyImage(const QString& path, int shortSide, const StackView& stack = {});

/// As in EXIF, from 1 for an image that is stored upright to 8.
[[nodiscard]] int orientationOfFile(const QString& path);

/// What decodeImage() would make of a file with these 8-bit RGB pixels.
[[nodiscard]] Image exposedImage(const cv::Mat& pixels, const Exposure& exposure);

/// Some thousands of the file's own values, from the channels that the exposure uses.
[[nodiscard]] std::vector<float> sampleValues(const QString& path, const Exposure& exposure);

/// To be shown: more than three planes become their composite.
[[nodiscard]] cv::Mat asBytes(const cv::Mat& pixels);

/// RGB pixels in the format of an extension such as ".png".
[[nodiscard]] QByteArray encodeImage(const cv::Mat& pixels, const QString& extension);
/// Writes RGB pixels in the format that the path's extension names.
void saveImage(const cv::Mat& pixels, const QString& path);

} // namespace pupil
