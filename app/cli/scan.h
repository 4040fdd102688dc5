#pragma once

#include "core/base/summary.h"
#include "core/labels/label_file.h"

namespace pupil::cli {

[[nodiscard]] Summary scanSummary(const Dataset& dataset, const LabelFile& labelFile, Job& job);

} // namespace pupil::cli
