// What the readers of stacks, pyramids and slides share: they give parts of planes, and this makes the image.
#pragma once

#include "core/imaging/codecs.h"

namespace pupil::codec {

/// A tiled image with more pixels is never held whole.
inline constexpr qint64 wholeSlideLimit = qint64{1} << 26;

struct Place {
    int z = 0;
    int t = 0;
    int level = 0;
    QRect area; ///< In the level's pixels.
};

/// An open file. All but `series` is of the series that was wished for.
struct PlaneReader {
    QList<Series> series;
    Depth depth; ///< Of `stack`, only `patient` and `window`.
    int orientation = 1;
    QList<QSize> levels;     ///< The full size, then the smaller ones of a pyramid.
    bool readsParts = false; ///< A small area costs little, however large the level is.
    /// Floats that the caller may change. Empty for a plane that was not recorded.
    std::function<cv::Mat(const Place&, int channel)> plane;
    /// 8-bit RGB or RGBA. Unset unless it shows all that is wished for.
    std::function<cv::Mat(const Place&)> colours;
    Alpha alpha = Alpha::Premultiplied; ///< Of `colours`.
    bool endsInOpacity = false;         ///< The last channel is transparency.
    QByteArray profile;                 ///< ICC.
};

[[nodiscard]] PlaneReader openTiff(const QString& path, const Wish& wish);
[[nodiscard]] PlaneReader openJpeg2000(const QByteArray& bytes, const Wish& wish);
[[nodiscard]] PlaneReader openDicom(const QString& path, const Wish& wish);
/// None if OpenSlide does not know the file.
[[nodiscard]] std::optional<PlaneReader> openSlide(const QString& path, const Wish& wish);

/// The wished time, slice or projection, from the smallest level that is large enough.
[[nodiscard]] Stored storedOf(const PlaneReader& reader, const Wish& wish);

/// Throws an Error unless there is such a series, with that slice and time.
void requireView(const QList<Series>& series, const StackView& view);

/// Whether 8-bit colours would do for an image of this depth.
[[nodiscard]] bool takesColours(const Wish& wish, const Depth& depth);

/// So many planes, times a gain, as the channels of pixels of a depth such as CV_8U.
[[nodiscard]] cv::Mat mergedPlanes(int count, int depth, double gain,
                                   const std::function<cv::Mat(int)>& plane);

[[nodiscard]] inline qint64 pixelsIn(QSize size) {
    return qint64{size.width()} * size.height();
}
[[nodiscard]] inline cv::Rect toCv(const QRect& area) {
    return {area.x(), area.y(), area.width(), area.height()};
}

} // namespace pupil::codec
