#include "core/vectors/familiarity.h"

#include "core/base/random.h"
#include "core/vectors/matrix.h"

namespace pupil {

cv::Mat Familiarity::vectors() const {
    cv::Mat rows;
    if (width > 0 && sample.size() >= width) {
        QByteArray bytes = sample;
        cv::Mat(static_cast<int>(bytes.size() / width), width, CV_8S, bytes.data()).convertTo(rows, CV_32F);
        normaliseRows(rows);
    }
    return rows;
}

Familiarity familiarityOf(const cv::Mat& vectors) {
    std::vector<int> rows = Random{1}.order(vectors.rows);
    rows.resize(std::min(vectors.rows, Familiarity::sampleLimit));
    Familiarity familiarity{.width = vectors.cols};
    for (const int row : rows) {
        cv::Mat bytes;
        cv::normalize(vectors.row(row), bytes, 127, 0, cv::NORM_INF, CV_8S);
        familiarity.sample.append(bytes.ptr<char>(), bytes.cols);
    }
    const cv::Mat kept = familiarity.vectors();
    cv::Mat cosines = dots(kept, kept);
    // A copy says nothing about how far apart the pictures usually are.
    constexpr float sameVector = 0.9999F;
    cosines.setTo(-1, cosines > sameVector);
    std::vector<float> nearest;
    nearest.reserve(cosines.rows);
    for (int i = 0; i < cosines.rows; ++i) {
        nearest.push_back(std::ranges::max(rowOf(cosines, i)));
    }
    std::ranges::sort(nearest);
    constexpr double margin = 1.05;
    familiarity.floor = 1 - margin * (1 - nearest.at(nearest.size() / 100));
    return familiarity;
}

} // namespace pupil
