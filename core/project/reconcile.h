#pragma once

#include "core/dataset/scan.h"

namespace pupil {

/// A fresh scan in the order of a known one, so that every image keeps its id. An image is recognised by
/// its path and content, else by its content (renamed or moved), else by its path (edited). New ones go
/// last, and those that a complete scan did not find are marked as missing.
[[nodiscard]] Scan reconcile(const Scan& known, const Scan& fresh);

} // namespace pupil
