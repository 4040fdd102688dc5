// Images as microscopes and production lines make them.
#pragma once

#include "tests/support/fixtures.h"

namespace pupil::test {

/// Grey noise around a mean, of any of OpenCV's depths.
[[nodiscard]] cv::Mat readings(cv::Size size, int depth, double mean, double deviation, int seed);

struct StackLayout {
    int bits = 0;           ///< To pack 16-bit values into fewer.
    bool asSamples = false; ///< One page with a sample for each plane, in place of a page for each.
    bool planar = false;
    bool tiled = false;
    bool bigEndian = false;
};
QString putStack(const Folder& folder, const QString& path, const std::vector<cv::Mat>& planes,
                 const StackLayout& layout = {});

/// 16-bit PNGs with the means 300 and 600, in dim/ and bright/.
void putDimAndBright(const Folder& folder, int each);

/// A brushed plate, with a red square of 8 pixels at `mark` if that is given.
[[nodiscard]] cv::Mat plate(cv::Size size, int seed, std::optional<cv::Point> mark = {});
[[nodiscard]] cv::Point markOf(cv::Size size, int seed);
void putPlates(const Folder& folder, cv::Size size, int good, int marked,
               int firstSeed = 0); ///< In good/ and marked/.

/// A video of ten frames per second, in which noise of each colour follows that of the one before.
QString putClip(const Folder& folder, const QString& name, const QList<cv::Scalar>& colours, int framesEach,
                int seed);

} // namespace pupil::test
