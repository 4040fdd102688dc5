#pragma once

#include "core/export/markup.h"
#include "core/metrics/chart.h"

namespace pupil {

[[nodiscard]] Markup figureOf(const Chart& chart);           ///< With its legend below.
[[nodiscard]] Markup matrixOf(const Evaluation& evaluation); ///< The confusion matrix.

} // namespace pupil
