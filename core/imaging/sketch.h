#pragma once

// A sketch is an image in 258 bytes: 16 x 16 grey levels, then its mean Cr and Cb. Projects store it.

#include <QByteArray>

#include <opencv2/core/mat.hpp>

namespace pupil {

inline constexpr int sketchSide = 16;
inline constexpr int sketchBytes = sketchSide * sketchSide + 2;
inline constexpr int sketchSourceSide = 4 * sketchSide; ///< An image decoded this small is enough.

[[nodiscard]] QByteArray makeSketch(const cv::Mat& pixels);

/// The sketch's local contrasts as a unit vector, which resizing, recompressing and brightening hardly
/// change. Empty for an image too plain to be told from other plain ones.
[[nodiscard]] cv::Mat patternOf(const QByteArray& sketch);
[[nodiscard]] bool haveLikeColours(const QByteArray& a, const QByteArray& b);
[[nodiscard]] double brightnessOf(const QByteArray& sketch); ///< The mean of red, green and blue.
[[nodiscard]] int highlightOf(const QByteArray& sketch);     ///< Its brightest grey level, from 0 to 255.
[[nodiscard]] bool hasDarkGround(const QByteArray& sketch);  ///< As under a fluorescence microscope.

/// How much of the contrast at edges a blur would take away: near 0 for a blurred image, up to 1.
[[nodiscard]] float sharpnessOf(const cv::Mat& pixels);

} // namespace pupil
