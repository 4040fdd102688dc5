#pragma once

#include "core/dataset/label_rule.h"
#include "core/dataset/scan.h"

namespace pupil {

/// The simplest rule that sorts most of the pictures into two or more classes: folders first, then
/// the usual ways of numbering files. The parent folder if none does.
[[nodiscard]] LabelRule proposeLabelRule(const Scan& scan);

} // namespace pupil
