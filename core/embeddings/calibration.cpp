#include "core/embeddings/calibration.h"

#include "core/metrics/reliability.h"
#include "core/vectors/matrix.h"

#include <cmath>

namespace pupil {
namespace {

/// A couple of numbers need no more examples than this.
int strideFor(const cv::Mat& scores) {
    return scores.rows / std::clamp(100'000 / scores.cols, 500, 2000) + 1;
}

double sigmoid(double x) {
    return 1 / (1 + std::exp(-x));
}

} // namespace

Calibration::Line plattLine(std::span<const std::pair<double, bool>> points) {
    double positives = 0;
    double scale = 1e-9;
    for (const auto& [score, yes] : points) {
        positives += yes ? 1 : 0;
        scale = std::max(scale, std::abs(score));
    }
    const double negatives = static_cast<double>(points.size()) - positives;
    cv::Vec2d line(0, std::log((positives + 1) / (negatives + 1)));
    for (int round = 0; round < 25; ++round) {
        cv::Vec2d gradient;
        cv::Matx22d curvature = cv::Matx22d::eye() * 1e-3;
        for (const auto& [score, yes] : points) {
            const cv::Vec2d x(score / scale, 1);
            const double p = sigmoid(line.dot(x));
            gradient += (p - (yes ? (positives + 1) / (positives + 2) : 1 / (negatives + 2))) * x;
            curvature += p * (1 - p) * x * x.t();
        }
        const cv::Vec2d step = curvature.solve(gradient, cv::DECOMP_LU);
        line -= step / std::max(1.0, cv::norm(step) / 3);
        if (cv::norm(step) < 1e-3) {
            break;
        }
    }
    return {.slope = line[0] / scale, .offset = line[1]};
}

void soften(std::span<const float> scores, double sharpness, std::span<float> probabilities) {
    const float top = std::ranges::max(scores);
    const auto factor = static_cast<float>(sharpness);
    float sum = 0;
    for (size_t i = 0; i < scores.size(); ++i) {
        sum += probabilities[i] = std::exp(std::max(-40.0F, (scores[i] - top) * factor));
    }
    std::ranges::transform(probabilities, probabilities.begin(), [sum](float p) { return p / sum; });
}

Calibration::Calibration(const Examples& examples, const cv::Mat& heldOutScores) {
    if (examples.multiLabel) {
        for (int label = 0; label < heldOutScores.cols; ++label) {
            std::vector<std::pair<double, bool>> points(heldOutScores.rows);
            for (int i = 0; i < heldOutScores.rows; ++i) {
                points[i] = {heldOutScores.at<float>(i, label), examples.labels[i].contains(label)};
            }
            m_lines.push_back(plattLine(points));
        }
        return;
    }
    // As if one more example had come out wrong for each two classes.
    const double doubt = 0.5 * heldOutScores.cols / (heldOutScores.rows + heldOutScores.cols);
    std::vector<float> chances(heldOutScores.cols);
    m_sharpness = bestSharpness([&](double sharpness) {
        double loss = 0;
        for (int i = 0; i < heldOutScores.rows; i += strideFor(heldOutScores)) {
            soften(rowOf(heldOutScores, i), sharpness, chances);
            const int label = examples.labels[i].first();
            const double own = std::exchange(chances[label], 0);
            loss -=
                (1 - doubt) * std::log(own) + doubt * std::log(std::reduce(chances.begin(), chances.end()));
        }
        return loss;
    });
}

std::vector<float> Calibration::probabilities(std::span<const float> scores) const {
    std::vector<float> result(scores.size());
    if (m_lines.empty()) {
        soften(scores, m_sharpness, result);
    } else {
        std::ranges::transform(scores, m_lines, result.begin(), [](float score, const Line& line) {
            return static_cast<float>(sigmoid(line.slope * score + line.offset));
        });
    }
    return result;
}

} // namespace pupil
