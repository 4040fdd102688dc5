// Makes an image of what a codec has read, and measures its channels.
#pragma once

#include "core/imaging/codecs.h"

namespace pupil::codec {

[[nodiscard]] cv::Mat channelOf(const Stored& stored, int channel); ///< Its own values, as floats of its own.
[[nodiscard]] cv::Mat turnedUpright(cv::Mat pixels, int orientation); ///< As in Stored.
/// The exposure's planes, from 0 to 255: floats if the exposure has a range, and else bytes.
[[nodiscard]] cv::Mat develop(const Stored& stored, const Exposure& exposure);

/// Some of a channel's values from all over it, rising, without NaN and infinity.
[[nodiscard]] std::vector<float> sampleOfChannel(const Stored& stored, int channel);
[[nodiscard]] QList<Depth::Span> spansOf(const Stored& stored);

} // namespace pupil::codec
