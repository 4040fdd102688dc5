#include "core/vectors/familiarity.h"

#include "core/base/random.h"
#include "core/vectors/clusters.h"
#include "core/vectors/matrix.h"

namespace pupil {

cv::Mat Familiarity::vectors() const {
    cv::Mat rows;
    if (width > 0 && centres.size() >= width) {
        QByteArray bytes = centres;
        cv::Mat(static_cast<int>(bytes.size() / width), width, CV_8S, bytes.data()).convertTo(rows, CV_32F);
        normaliseRows(rows);
    }
    return rows;
}

Familiarity familiarityOf(const cv::Mat& vectors) {
    constexpr int enough = 1024;
    std::vector<int> rows = Random{1}.order(vectors.rows);
    rows.resize(std::min(vectors.rows, enough));
    const cv::Mat sample = gather(vectors, rows);
    Job job;
    const std::vector<int> clusterOfRow = anonymousClusters(sample, enough, job);
    const cv::Mat sums = sumsByCluster(sample, clusterOfRow);
    Familiarity familiarity{.width = vectors.cols};
    for (int i = 0; i < sums.rows; ++i) {
        cv::Mat bytes;
        cv::normalize(sums.row(i), bytes, 127, 0, cv::NORM_INF, CV_8S);
        familiarity.centres.append(bytes.ptr<char>(), bytes.cols);
    }
    cv::Mat cosines = dots(sample, familiarity.vectors());
    std::vector<float> nearest;
    for (int i = 0; i < sample.rows; ++i) {
        cv::Mat others = sums.row(clusterOfRow[i]) - sample.row(i);
        normaliseRows(others);
        cosines.at<float>(i, clusterOfRow[i]) = static_cast<float>(others.dot(sample.row(i)));
        nearest.push_back(std::ranges::max(rowOf(cosines, i)));
    }
    std::ranges::sort(nearest);
    constexpr double margin = 1.05;
    constexpr double rounding = 1e-3; // of the centres, to bytes
    familiarity.floor = 1 - margin * (1 - nearest.at(nearest.size() / 100)) - rounding;
    return familiarity;
}

} // namespace pupil
