#pragma once

#include "tests/support/fixtures.h"

namespace pupil::test {

/// An OME-TIFF of one 8-bit channel, with the z and t of each series. `planes` go through the slices first,
/// then the times, then the series.
QString putRecording(const Folder& folder, const QString& path, const QList<Series>& series,
                     const std::vector<cv::Mat>& planes);

/// Three slices of noise, whose means rise by 20 from `mean`.
QString putSlices(const Folder& folder, const QString& path, int mean, int seed);

} // namespace pupil::test
