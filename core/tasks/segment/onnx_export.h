#pragma once

#include "core/base/summary.h"
#include "core/tasks/segment/network.h"

namespace pupil {

/// Writes a graph from one window to a row of outputs for each of its pixels, once another runtime has agreed
/// with it. The summary has Python lines that make masks of those.
[[nodiscard]] Summary exportSegmenter(SegmentationNetwork& network, double threshold, const QString& path,
                                      Job& job);

} // namespace pupil
