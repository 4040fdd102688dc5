#pragma once

#include "core/dataset/dataset.h"
#include "core/metrics/class_evaluation.h"
#include "core/task/settings.h"

namespace pupil::test {

/// From scratch, on tiny images, for a few steps; then the `changes`, which are as in a run's config.json.
[[nodiscard]] Settings quickConfig(const QJsonObject& changes = {});

[[nodiscard]] ClassEvaluation evaluate(const QString& modelPath, const Dataset& dataset,
                                       std::optional<Split> only);

} // namespace pupil::test
