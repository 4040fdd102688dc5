// Transparency shows a white ground, unless that would hide what the image shows.
#pragma once

#include "core/imaging/codecs.h"

#include <span>

namespace pupil::codec {

/// For four channels of bytes, with alpha last: 255, or else 0 under a light drawing, and a middle grey under
/// one with both white and black strokes.
[[nodiscard]] int groundFor(const cv::Mat& rgba);

/// Three channels of bytes from four. An alpha that is zero everywhere hides nothing.
/// With `isLiteral`, alpha is always believed and the ground is always white.
[[nodiscard]] cv::Mat flatten(const cv::Mat& rgba, Alpha alpha, bool isLiteral);

/// The same in place, for any number of planes of floats from 0 to 255. `opacity` is as in Stored, or empty.
void flattenPlanes(std::span<cv::Mat> planes, const cv::Mat& opacity, bool isLiteral);

} // namespace pupil::codec
