#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// Tells the format of a folder's boxes or outlines from a few of its other files.
[[nodiscard]] Shapes findShapes(const Scan& scan, Job& job);

} // namespace pupil
