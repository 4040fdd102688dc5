#pragma once

#include <QByteArray>

#include <opencv2/core/mat.hpp>

namespace pupil {

/// A sample of the embeddings that a model was made from, to tell pictures that are like none of them.
struct Familiarity {
    static constexpr int sampleLimit = 1024;

    QByteArray sample; ///< Rows of `width` signed bytes, of which only the direction counts.
    int width = 0;
    double floor = 0; ///< The cosine to the nearest of the sample, below which a picture is unfamiliar.

    [[nodiscard]] cv::Mat vectors() const; ///< Of length 1; none in a model that has no sample.
    bool operator==(const Familiarity&) const = default;
};

/// From vectors of length 1. The floor lies a little below what 99% of the sample reach among themselves.
[[nodiscard]] Familiarity familiarityOf(const cv::Mat& vectors);

} // namespace pupil
