#include "core/vectors/clusters.h"

#include "core/base/random.h"
#include "core/vectors/matrix.h"

#include <numeric>

namespace pupil {
namespace {

constexpr int sampleLimit = 4000;
constexpr int passes = 15;

/// Each further centre is drawn with a chance that grows with its distance from those before (k-means++).
cv::Mat firstCentres(const cv::Mat& sample, int count, Random& random) {
    std::vector<int> picked{0};
    std::vector<double> distances(sample.rows, 2);
    while (std::ssize(picked) < count) {
        const cv::Mat likeness = dots(sample, sample.row(picked.back()));
        double total = 0;
        for (int i = 0; i < sample.rows; ++i) {
            distances[i] = std::clamp(1.0 - likeness.at<float>(i), 0.0, distances[i]);
            total += distances[i];
        }
        double left = random.unit() * total;
        int next = 0;
        for (; next + 1 < sample.rows && left >= distances[next]; ++next) {
            left -= distances[next];
        }
        picked.push_back(next);
    }
    return gather(sample, picked);
}

cv::Mat centresOf(const cv::Mat& vectors, const std::vector<int>& rows, int count, Job& job) {
    Random random{1};
    std::vector<int> picks = random.order(static_cast<int>(rows.size()));
    picks.resize(std::min<size_t>(picks.size(), sampleLimit));
    std::ranges::transform(picks, picks.begin(), [&](int i) { return rows[i]; });
    const cv::Mat sample = gather(vectors, picks);
    cv::Mat centres = firstCentres(sample, std::min(count, sample.rows), random);
    for (int pass = 0; pass < passes; ++pass) {
        job.yield();
        const cv::Mat likeness = dots(sample, centres);
        centres = 0;
        for (int i = 0; i < sample.rows; ++i) {
            centres.row(largestAt(rowOf(likeness, i))) += sample.row(i);
        }
        normaliseRows(centres);
    }
    return centres;
}

} // namespace

std::vector<std::vector<int>> clusters(const cv::Mat& vectors, const std::vector<int>& rows, int count,
                                       Job& job) {
    if (rows.empty()) {
        return {};
    }
    const cv::Mat likeness = dots(vectors, centresOf(vectors, rows, count, job));
    std::vector<std::vector<int>> result(likeness.cols);
    for (const int row : rows) {
        result[largestAt(rowOf(likeness, row))].push_back(row);
    }
    for (int cluster = 0; cluster < likeness.cols; ++cluster) {
        std::ranges::stable_sort(result[cluster], std::greater(),
                                 [&](int row) { return likeness.at<float>(row, cluster); });
    }
    std::erase(result, std::vector<int>());
    std::ranges::stable_sort(result, std::greater(),
                             [](const std::vector<int>& members) { return members.size(); });
    return result;
}

std::vector<int> anonymousClusters(const cv::Mat& vectors, int most, Job& job) {
    constexpr int fewestMembers = 5;
    std::vector<int> rows(vectors.rows);
    std::ranges::iota(rows, 0);
    auto found = clusters(vectors, rows, std::clamp(vectors.rows / fewestMembers, 1, most), job);
    std::vector<int> clusterOfRow(vectors.rows);
    const auto number = [&] {
        for (int cluster = 0; cluster < std::ssize(found); ++cluster) {
            std::ranges::for_each(found[cluster], [&](int row) { clusterOfRow[row] = cluster; });
        }
    };
    number();
    cv::Mat centres = sumsByCluster(vectors, clusterOfRow);
    normaliseRows(centres);
    const cv::Mat likeness = dots(centres, centres);
    // From the smallest up, one that is too small joins its nearest, which may be small too.
    for (int small = centres.rows - 1; small >= 0; --small) {
        int nearest = -1;
        for (int other = 0; other < centres.rows && std::ssize(found[small]) < fewestMembers; ++other) {
            if (other != small && !found[other].empty() &&
                (nearest < 0 || likeness.at<float>(small, other) > likeness.at<float>(small, nearest))) {
                nearest = other;
            }
        }
        if (nearest >= 0) {
            std::ranges::copy(std::exchange(found[small], {}), std::back_inserter(found[nearest]));
        }
    }
    std::erase_if(found, [](const auto& members) { return members.empty(); });
    number();
    return clusterOfRow;
}

cv::Mat sumsByCluster(const cv::Mat& vectors, const std::vector<int>& clusterOfRow) {
    cv::Mat sums = cv::Mat::zeros(std::ranges::max(clusterOfRow) + 1, vectors.cols, CV_32F);
    for (int row = 0; row < vectors.rows; ++row) {
        sums.row(clusterOfRow[row]) += vectors.row(row);
    }
    return sums;
}

} // namespace pupil
