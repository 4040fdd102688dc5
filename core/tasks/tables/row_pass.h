#pragma once

// Training and prediction share these, so they cannot treat a row differently.

#include "core/metrics/assessment.h"
#include "core/tasks/tables/table_card.h"

namespace pupil {

/// The network's outputs for those of the encoded rows.
[[nodiscard]] cv::Mat outputsOf(RowNetwork& network, const cv::Mat& inputs, std::span<const int> rows,
                                Job& job);

/// `outputs` go with `rows`, which are positions in `truths` and, unless there are none, in `clusters`.
[[nodiscard]] Assessment assessRows(const cv::Mat& outputs, const TableCard& card,
                                    std::span<const double> truths, std::span<const int> rows,
                                    std::span<const int> clusters = {});

} // namespace pupil
