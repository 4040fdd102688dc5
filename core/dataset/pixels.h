// The bit depths, channels and values of a dataset's files.
#pragma once

#include "core/dataset/dataset.h"

namespace pupil {

/// Of the images at hand.
struct PixelFacts {
    int images = 0;
    int deep = 0; ///< With more than 8 bits.
    int bits = 8; ///< The most.
    Depth widest; ///< Of a file with the most channels.

    /// Whether there is anything to choose.
    [[nodiscard]] bool areUnusual() const { return deep > 0 || widest.channels > widest.shown; }
};
[[nodiscard]] PixelFacts pixelFactsOf(const Dataset& dataset);

/// The dataset's exposure with what it leaves open filled in: all the channels that most files have, and for
/// each a range that holds for all images. Photos that fill their own scales among others get no range.
[[nodiscard]] Exposure exposureFor(const Dataset& dataset);

/// As in "2 (GFP)", for a channel that counts from 0.
[[nodiscard]] QString channelTitle(const Depth& depth, int channel);
[[nodiscard]] QString pixelsText(const Dataset& dataset); ///< What the files hold, and how it is read.
[[nodiscard]] QStringList pixelWarnings(const Dataset& dataset);
[[nodiscard]] std::optional<Error> lackOfChannels(const Dataset& dataset);

/// From 0 to 255 as the network gets it. None if the scan did not measure it.
[[nodiscard]] std::optional<double> brightnessOf(const Item& item, const Exposure& exposure);

struct Histogram {
    IntensityRange extent;
    QList<int> counts; ///< In bins of equal width. Empty if there is no deep image.
};
/// Of a sample of the deep images, in the dataset's channels. It does not depend on the dataset's range.
[[nodiscard]] Histogram histogramOf(const Dataset& dataset, Job& job);

} // namespace pupil
