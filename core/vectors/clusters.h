#pragma once

#include "core/jobs/job.h"

#include <opencv2/core/mat.hpp>

#include <vector>

namespace pupil {

/// Sorts the given rows of unit vectors into at most `count` clusters by k-means. The largest cluster comes
/// first, and within each the most typical row.
[[nodiscard]] std::vector<std::vector<int>> clusters(const cv::Mat& vectors, const std::vector<int>& rows,
                                                     int count, Job& job);

/// For each row, one of at most `most` clusters, numbered from 0. Each has five rows or more, unless there
/// are fewer, so that its mean stands for none of them.
[[nodiscard]] std::vector<int> anonymousClusters(const cv::Mat& vectors, int most, Job& job);
[[nodiscard]] cv::Mat sumsByCluster(const cv::Mat& vectors, const std::vector<int>& clusterOfRow);

} // namespace pupil
