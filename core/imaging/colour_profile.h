#pragma once

#include <QByteArray>

#include <opencv2/core/mat.hpp>

namespace pupil::codec {

/// Converts grey, RGB or RGBA of 8 or 16 bits from an ICC profile to sRGB, in place. Alpha is left alone.
/// Nothing changes if the profile is empty, sRGB, broken or for other channels, nor in grey that holds
/// measurements (16 bits) or the class numbers of a mask.
void convertToSrgb(cv::Mat& pixels, const QByteArray& profile);

/// From CMYK as JPEG stores it, where 255 is no ink. With no ICC profile, the inks are taken as ideal.
[[nodiscard]] cv::Mat inksToRgb(const cv::Mat& inks, const QByteArray& profile);

} // namespace pupil::codec
