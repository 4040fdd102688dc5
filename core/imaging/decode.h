#pragma once

#include "core/imaging/exposure.h"

#include <QRect>
#include <QString>

#include <opencv2/core/mat.hpp>

#include <functional>

namespace pupil {

inline constexpr qint64 pixelLimit = qint64{1} << 28;
inline constexpr qint64 pictureByteLimit = (qint64{1} << 31) - 1;

struct Picture {
    /// RGB or its exposure's planes, from 0 to 255, upright and opaque. Floats if that has a range.
    cv::Mat pixels;
    QSize fullSize; ///< Upright size in the file, which `pixels` may be smaller than.
    Depth depth;
    /// Set for a slide of which `pixels` is only an overview. Takes an area and a `shortSide`, and reads the
    /// file.
    std::function<cv::Mat(const QRect&, int)> part;

    /// Pixels of their own, which may be fewer than the area has. `shortSide` is as for decodePicture().
    [[nodiscard]] cv::Mat cut(const QRect& area, int shortSide = 0) const;
};

[[nodiscard]] bool hasPictureExtension(const QString& path);
/// Whether a file is meant as a picture, by its extension or else by its first bytes.
[[nodiscard]] bool looksLikePicture(const QString& path);

/// The one decoder behind thumbnails, the viewer, training and prediction. The format is told from the
/// content. With `shortSide`, it may save time by giving a smaller picture, whose shorter side is at
/// least that. Throws an Error that says why a file is unreadable.
[[nodiscard]] Picture decodePicture(const QString& path, int shortSide = 0, const Exposure& exposure = {});

/// The same in bytes, with its depth's spans. A deep picture is shown from its own darkest to its brightest.
[[nodiscard]] Picture surveyPicture(const QString& path, int shortSide, const StackView& stack = {});

/// What decodePicture() would make of a file with these 8-bit RGB pixels.
[[nodiscard]] Picture exposedPicture(const cv::Mat& pixels, const Exposure& exposure);

/// Some thousands of the file's own values, from the channels that the exposure uses.
[[nodiscard]] std::vector<float> sampleValues(const QString& path, const Exposure& exposure);

/// To be shown: more than three planes become their composite.
[[nodiscard]] cv::Mat asBytes(const cv::Mat& pixels);

/// RGB pixels in the format of an extension such as ".png".
[[nodiscard]] QByteArray encodePicture(const cv::Mat& pixels, const QString& extension);
/// Writes RGB pixels in the format that the path's extension names.
void savePicture(const cv::Mat& pixels, const QString& path);

} // namespace pupil
