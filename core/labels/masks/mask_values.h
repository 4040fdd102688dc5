// The areas of each value in a mask file, whatever smoothing or JPEG has done to their edges.
#pragma once

#include "core/annotations/annotation.h"

#include <map>

namespace pupil {

struct MaskAreas {
    QSize size;
    std::map<MaskValue, Mask> areas;
    bool wasSoft = false;
};

/// Where edges are soft, each pixel takes the nearest of the values that fill an area. `usual` has those of
/// earlier such files, so that nearly equal ones count as one, and gets the new. Throws an Error if the file
/// is unreadable.
[[nodiscard]] MaskAreas areasInFile(const QString& path, QList<MaskValue>& usual);

} // namespace pupil
