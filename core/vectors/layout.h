#pragma once

#include "core/jobs/job.h"

#include <QList>
#include <QPointF>

#include <opencv2/core/mat.hpp>

namespace pupil {

/// A place from (0, 0) to (1, 1) for each unit vector, such that those that are most alike lie together.
/// Only nearness has meaning, not directions or long distances. The same vectors give the same map.
[[nodiscard]] QList<QPointF> layOut(const cv::Mat& vectors, Job& job);

} // namespace pupil
