// What the samples of a TIFF's current directory mean.
#pragma once

#include "core/imaging/codecs.h"
#include "core/imaging/tiff_file.h"

namespace pupil::codec {

struct TiffPage {
    Depth depth;
    bool hasPlanes = false; ///< Its samples mean something one by one, which inks and YCbCr do not.
    bool hasColours = true; ///< coloursOf() can read it.
    int colours = 3;        ///< So many of its samples are grey or RGB.
    bool marksAlpha = false;
};

[[nodiscard]] TiffPage pageOf(const TiffFile& tiff, bool isLiteral);

/// Programs that write measurements mark a second or a fourth one as alpha by default. This tells by the
/// values whether the sample that is so marked cuts something out.
[[nodiscard]] bool isTransparency(TiffFile& tiff, const TiffPage& page);

[[nodiscard]] cv::Mat coloursOf(TiffFile& tiff, const QRect& area);            ///< 8-bit RGB or RGBA.
[[nodiscard]] Alpha alphaOf(const TiffFile& tiff);                             ///< That of its colours.
[[nodiscard]] cv::Mat planeOf(TiffFile& tiff, int channel, const QRect& area); ///< In floats.

} // namespace pupil::codec
