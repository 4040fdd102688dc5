#pragma once

#include "core/imaging/exposure.h"

#include <opencv2/core/mat.hpp>

#include <functional>

namespace pupil {

// What a viewer shows of a file, beyond the image that is learnt from.

/// The file's own values as upright floats, a plane for each channel that the exposure uses. Of a huge image,
/// only the first channels.
[[nodiscard]] std::vector<cv::Mat> ownValues(const QString& path, const Exposure& exposure);
/// The same, for all of them and one at a time, with each one's number. Returns what the file holds.
Depth forEachChannel(const QString& path, const Exposure& exposure,
                     const std::function<void(int, const cv::Mat&)>& take);
/// The name of the same file and series at another slice or time. They count from 1, and 0 leaves one as it
/// is.
[[nodiscard]] QString withSteps(const QString& name, int slice, int time);
[[nodiscard]] Exposure withOneChannel(Exposure exposure, int channel); ///< In grey, and in its own range.

} // namespace pupil
