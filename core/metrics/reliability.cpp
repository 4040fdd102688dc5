#include "core/metrics/reliability.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace pupil {

Reliability reliabilityOf(const Evaluation& evaluation, double temperature) {
    constexpr int bandCount = 10;
    std::array<Reliability::Band, bandCount> sums{};
    double answers = 0;
    std::vector<float> logits(evaluation.classCount());
    for (int picture = 0; picture < evaluation.total(); ++picture) {
        std::ranges::transform(evaluation.logits(picture), logits.begin(),
                               [&](float logit) { return static_cast<float>(logit / temperature); });
        const QList<double> probabilities = probabilitiesOf(logits, evaluation.isMultiLabel());
        for (const int label :
             evaluation.isMultiLabel() ? answerOf(probabilities, 0) : evaluation.answer(picture)) {
            auto& band =
                sums.at(std::max(0, static_cast<int>(std::ceil(probabilities[label] * bandCount)) - 1));
            band.confidence += probabilities[label];
            band.rightShare += evaluation.actual(picture).contains(label) ? 1 : 0;
            ++band.answers;
            ++answers;
        }
    }
    Reliability reliability;
    for (const auto& [confidence, right, count] : sums) {
        if (const auto size = static_cast<double>(count); count > 0) {
            reliability.bands.append(
                {.confidence = confidence / size, .rightShare = right / size, .answers = count});
            reliability.error += std::abs(confidence - right) / answers;
        }
    }
    return reliability;
}

double bestTemperature(const Evaluation& evaluation) {
    if (evaluation.correct() == evaluation.total()) {
        return 1;
    }
    constexpr qint64 enoughLogits = 2'000'000;
    const auto stride =
        static_cast<int>(qint64{evaluation.total()} * evaluation.classCount() / enoughLogits + 1);
    return 1 / bestSharpness(
                   [&](double sharpness) {
                       double sum = 0;
                       for (int i = 0; i < evaluation.total(); i += stride) {
                           sum += lossOf(evaluation.logits(i), evaluation.actual(i),
                                         evaluation.isMultiLabel(), sharpness);
                       }
                       return sum;
                   },
                   1e-4);
}

double bestSharpness(const std::function<double(double)>& loss, double tolerance) {
    // Golden-section search on the logarithm.
    const auto at = [&](double x) { return std::pair(x, loss(std::exp(x))); };
    double low = std::log(1e-4);
    double high = std::log(100);
    auto left = at(high - (high - low) / std::numbers::phi);
    auto right = at(low + (high - low) / std::numbers::phi);
    while (high - low > tolerance) {
        if (left.second <= right.second) {
            high = std::exchange(right, left).first;
            left = at(high - (high - low) / std::numbers::phi);
        } else {
            low = std::exchange(left, right).first;
            right = at(low + (high - low) / std::numbers::phi);
        }
    }
    return std::exp((low + high) / 2);
}

} // namespace pupil
