#pragma once

#include "core/quality/health.h"

namespace pupil {

/// Sets of images at hand that the scan marked as copies, or whose embeddings are far nearer to each
/// other than to anything else. The best of each comes first: labelled, then largest, then sharpest.
[[nodiscard]] QList<QList<const Item*>> duplicateSets(const Dataset& dataset, const Features& features,
                                                      const Neighbours& neighbours);

} // namespace pupil
