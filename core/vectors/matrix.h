#pragma once

// Sets of vectors are matrices of floats with one vector in each row.

#include <opencv2/core.hpp>

#include <span>

namespace pupil {

[[nodiscard]] inline std::span<const float> rowOf(const cv::Mat& matrix, int row) {
    return {matrix.ptr<float>(row), static_cast<size_t>(matrix.cols)};
}

[[nodiscard]] inline cv::Mat gather(const cv::Mat& vectors, std::span<const int> rows) {
    cv::Mat picked(static_cast<int>(rows.size()), vectors.cols, CV_32F);
    for (int i = 0; i < picked.rows; ++i) {
        std::ranges::copy(rowOf(vectors, rows[i]), picked.ptr<float>(i));
    }
    return picked;
}

/// The dot product of each row of `a` with each row of `b`.
[[nodiscard]] inline cv::Mat dots(const cv::Mat& a, const cv::Mat& b) {
    cv::Mat products;
    if (!a.empty() && !b.empty()) {
        cv::gemm(a, b, 1, cv::noArray(), 0, products, cv::GEMM_2_T);
    }
    return products;
}

[[nodiscard]] inline int largestAt(std::span<const float> values) {
    return static_cast<int>(std::ranges::max_element(values) - values.begin());
}

/// Gives each row length 1, so that dot products are cosines. A row of zeros stays as it is.
inline void normaliseRows(cv::Mat& vectors) {
    for (int i = 0; i < vectors.rows; ++i) {
        cv::normalize(vectors.row(i), vectors.row(i));
    }
}

} // namespace pupil
