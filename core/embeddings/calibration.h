#pragma once

#include "core/embeddings/discriminant.h"

namespace pupil {

/// Turns a discriminant's scores into probabilities that fit how often it is right on held-out examples.
/// Few examples cannot give a probability near 1.
class Calibration {
public:
    Calibration(const Examples& examples, const cv::Mat& heldOutScores);
    /// They add up to 1, or in multi-label data each is the chance of its class.
    [[nodiscard]] std::vector<float> probabilities(std::span<const float> scores) const;

    struct Line {
        double slope = 0;
        double offset = 0;
    };
    /// What takes a class's score to the logit that gives that probability.
    [[nodiscard]] Line toLogit(int label) const {
        return m_lines.empty() ? Line{.slope = m_sharpness} : m_lines[label];
    }

private:
    double m_sharpness = 1;
    std::vector<Line> m_lines; ///< One per class, in multi-label data.
};

/// Platt's scaling, by Newton's method: what takes a score to the log odds of a yes.
[[nodiscard]] Calibration::Line plattLine(std::span<const std::pair<double, bool>> points);

/// Softmax of the scores times `sharpness`, into `probabilities`.
void soften(std::span<const float> scores, double sharpness, std::span<float> probabilities);

} // namespace pupil
