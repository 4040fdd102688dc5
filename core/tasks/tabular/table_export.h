#pragma once

#include "core/tasks/tabular/predictor.h"

namespace pupil {

/// One ONNX graph from the cells of some rows to their answers, with a short program that runs it.
[[nodiscard]] Summary exportTableModel(const TableModel& model, const QString& path);

} // namespace pupil
