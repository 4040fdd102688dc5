#pragma once

#include "core/base/choice.h"
#include "core/imaging/exposure.h"

#include <QRectF>

#include <array>

namespace pupil {

enum class Resize { Squish, Crop, Pad };

inline constexpr std::array resizeChoices{
    Choice{Resize::Squish, "squish", QT_TR_NOOP("Squish: keep all, change the shape")},
    Choice{Resize::Crop, "crop", QT_TR_NOOP("Crop: keep the middle")},
    Choice{Resize::Pad, "pad", QT_TR_NOOP("Pad: keep all, add borders")},
};

inline constexpr int smallestTile = 32;
inline constexpr int largestTile = 8192;
inline constexpr int tileLimit = 1024;         ///< Of one image.
inline constexpr int objectTileLimit = 65'536; ///< Likewise, where they go through a model one by one.

/// How any image becomes the network's input.
struct Framing {
    int size = 224; ///< The input's width.
    Resize resize = Resize::Squish;
    int height = 0; ///< The input's, if it is not square.
    /// The part of each image that is used: in shares of its sides, or in pixels if a number is above 1.
    /// Null for all of it.
    QRectF region;
    int tile = 0; ///< The width, in the image's pixels, of the tiles that the region is cut into, if any.
    Exposure exposure;
    /// For models that find objects: the least that tiles share, in the image's pixels. Such tiles keep their
    /// size, and reach beyond a small image.
    int overlap = 0;

    [[nodiscard]] int rows() const { return height > 0 ? height : size; }
    [[nodiscard]] double aspect() const { return static_cast<double>(size) / rows(); }
    [[nodiscard]] int tileHeight() const { return std::max(1, tile * rows() / size); }
    [[nodiscard]] bool needsAllPixels() const { return tile > 0 || !region.isNull(); }
    /// They cover the region, row by row, and overlap by at least a sixteenth, so that small things lie whole
    /// in one. Throws an Error if there are too many.
    [[nodiscard]] QList<QRect> tilesIn(QSize image) const;
    bool operator==(const Framing&) const = default;
};

[[nodiscard]] bool isInPixels(const QRectF& region);
/// The pixels of a Framing's region. Throws an Error if it does not lie within the image.
[[nodiscard]] QRect regionIn(const QRectF& region, QSize image);

/// Reads "left,top,width,height", or nothing for a whole image. Throws an Error otherwise.
[[nodiscard]] QRectF parseRegion(const QString& text);
[[nodiscard]] QString regionText(const QRectF& region);

[[nodiscard]] QJsonObject toJson(const Framing& framing);
[[nodiscard]] Framing framingFromJson(const QJsonValue& json); ///< Throws an Error for text that is unsound.

} // namespace pupil
