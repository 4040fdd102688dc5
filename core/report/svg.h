// Where things go in the drawings of a report.
#pragma once

#include "core/metrics/chart.h"

#include <QJsonObject>

namespace pupil {

[[nodiscard]] QJsonObject layoutOf(const Chart& chart); ///< For chart.svg.
/// For matrix.svg. A row of `confusion` is a true class.
[[nodiscard]] QJsonObject layoutOf(const QStringList& classes, const QList<QList<int>>& confusion);

} // namespace pupil
