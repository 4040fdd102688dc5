#include "core/metrics/reliability.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace pupil {

namespace {

constexpr int temperatureFolds = 5;
using Temperatures = std::array<double, temperatureFolds>;

/// `without` is a fold that has no say, or -1.
double temperatureFor(const ClassEvaluation& evaluation, int without, double tolerance) {
    constexpr qint64 enoughLogits = 2'000'000;
    const auto stride =
        static_cast<int>(qint64{evaluation.total()} * evaluation.classCount() / enoughLogits + 1);
    std::vector<int> images;
    bool hasMistake = false;
    for (int i = 0; i < evaluation.total(); ++i) {
        if (evaluation.group(i) % temperatureFolds != without) {
            hasMistake = hasMistake || !evaluation.isRight(i);
            images.push_back(i);
        }
    }
    const auto loss = [&](double sharpness) {
        double sum = 0;
        for (size_t place = 0; place < images.size(); place += stride) {
            const int i = images[place];
            sum += lossOf(evaluation.logits(i), evaluation.actual(i), evaluation.isMultiLabel(), sharpness);
        }
        return sum;
    };
    return hasMistake ? 1 / bestSharpness(loss, tolerance) : 1;
}

Reliability reliabilityWith(const ClassEvaluation& evaluation, const Temperatures& temperatures) {
    constexpr int bandCount = 10;
    std::array<Reliability::Band, bandCount> sums{};
    double answers = 0;
    std::vector<float> logits(evaluation.classCount());
    for (int image = 0; image < evaluation.total(); ++image) {
        const double temperature = temperatures.at(evaluation.group(image) % temperatureFolds);
        std::ranges::transform(evaluation.logits(image), logits.begin(),
                               [&](float logit) { return static_cast<float>(logit / temperature); });
        const QList<double> probabilities = probabilitiesOf(logits, evaluation.isMultiLabel());
        for (const int label :
             evaluation.isMultiLabel() ? answerOf(probabilities, 0) : evaluation.answer(image)) {
            auto& band =
                sums.at(std::max(0, static_cast<int>(std::ceil(probabilities[label] * bandCount)) - 1));
            band.confidence += probabilities[label];
            band.rightShare += evaluation.actual(image).contains(label) ? 1 : 0;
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

} // namespace

Reliability reliabilityOf(const ClassEvaluation& evaluation) {
    return reliabilityWith(evaluation, {1, 1, 1, 1, 1});
}

Reliability crossFittedReliability(const ClassEvaluation& evaluation) {
    Temperatures temperatures{};
    for (int fold = 0; double& temperature : temperatures) {
        temperature = temperatureFor(evaluation, fold++, 0.02);
    }
    return reliabilityWith(evaluation, temperatures);
}

double bestTemperature(const ClassEvaluation& evaluation) {
    return temperatureFor(evaluation, -1, 1e-4);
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
