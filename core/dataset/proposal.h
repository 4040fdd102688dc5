#pragma once

#include "core/dataset/curation.h"

namespace pupil {

[[nodiscard]] QStringList imagePathsOf(const Scan& scan, bool setsMasksAside);

/// The folders that are splits, and the simplest rule that sorts most of the images into two or more classes:
/// folders first, then the usual ways of numbering files. No rule if boxes or masks say what the images show,
/// and the parent folder if nothing does.
[[nodiscard]] Proposal propose(const Scan& scan, bool setsMasksAside);

} // namespace pupil
