// Data for a model that learns from normal images only.
#pragma once

#include "core/dataset/readiness.h"

namespace pupil {

struct AnomalyData {
    /// The defects are among its validation images, wherever they were. If no image had a label, all are
    /// normal.
    Dataset dataset;
    QString normal;
    Readiness readiness;
};

/// `wanted` names the normal class. If it is empty, that is the only class or one with a name like "good".
[[nodiscard]] AnomalyData anomalyDataOf(const Dataset& dataset, const QString& wanted, Job& job);

} // namespace pupil
