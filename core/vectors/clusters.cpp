#include "core/vectors/clusters.h"

#include "core/base/random.h"
#include "core/vectors/matrix.h"

#include <QScopeGuard>

#include <numeric>
#include <utility>

namespace pupil {
namespace {

constexpr int sampleLimit = 4000;
constexpr int passes = 15;

cv::Mat centresOf(const cv::Mat& vectors, const std::vector<int>& rows, int count, Job& job) {
    Random random{1};
    std::vector<int> picks = random.order(static_cast<int>(rows.size()));
    picks.resize(std::min<size_t>(picks.size(), sampleLimit));
    std::ranges::transform(picks, picks.begin(), [&](int i) { return rows[i]; });
    cv::Mat sample = gather(vectors, picks);
    cv::patchNaNs(sample);
    if (sample.rows == 1) { // OpenCV would take it for a list of numbers
        return sample;
    }
    // Its k-means draws from its thread's generator.
    const auto restore = qScopeGuard(
        [before = std::exchange(cv::theRNG(), cv::RNG(random.next()))] { cv::theRNG() = before; });
    cv::Mat labels;
    cv::Mat centres;
    job.yield();
    cv::kmeans(sample, std::min(count, sample.rows), labels,
               {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, passes, 0}, 1, cv::KMEANS_PP_CENTERS,
               centres);
    job.yield();
    normaliseRows(centres);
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
