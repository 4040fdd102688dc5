#pragma once

#include "core/jobs/job.h"

#include <opencv2/core/mat.hpp>

#include <vector>

namespace pupil {

struct Neighbour {
    int row = 0;
    float likeness = 0; ///< The cosine.
};
using Neighbours = std::vector<std::vector<Neighbour>>;

/// For each unit vector, up to `count` others, the most alike first. A few thousand are compared all with
/// all. More are halved along random directions, several times over, and compared within each part, so the
/// time grows as n log n; a distant neighbour may then be missed, and a close one almost never.
[[nodiscard]] Neighbours nearestNeighbours(const cv::Mat& vectors, int count, Job& job);

} // namespace pupil
