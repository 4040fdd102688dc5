#pragma once

#include <QByteArray>

#include <opencv2/core/mat.hpp>

namespace pupil {

/// Where the embeddings that a model was made from lie, to tell images that are like none of them.
struct Familiarity {
    QByteArray centres; ///< Rows of `width` signed bytes, of which only the direction counts.
    int width = 0;
    double floor = 0;       ///< The cosine to the nearest centre, below which an image is unfamiliar.
    bool areImages = false; ///< As in models of formats 3 to 5, each centre is one image's own embedding.

    [[nodiscard]] cv::Mat vectors() const; ///< Of length 1; none in a model that has no centres.
    bool operator==(const Familiarity&) const = default;
};

/// From vectors of length 1. Each centre is the mean of several, and the floor lies a little below what 99%
/// of them reach with the centres of the others.
[[nodiscard]] Familiarity familiarityOf(const cv::Mat& vectors);

} // namespace pupil
