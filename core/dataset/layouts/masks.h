#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// Marks the masks and the other companions among a scan's images, by their names, by the images that they
/// pair with and by the content of a few of each kind.
MaskKind markMasks(Scan& scan, Job& job);

} // namespace pupil
