#include "core/metrics/interval.h"

#include <cmath>

namespace pupil {
namespace {

/// Wilson's interval, and the exact one where there are too few trials for that to hold.
ScoreInterval wilsonInterval(double share, double count) {
    constexpr double z = 1.959963984540054;
    constexpr double rounding = 1e-9;
    if (const auto trials = static_cast<int>(count + rounding); trials < 10) {
        return {.low = shareAtLeast(static_cast<int>(std::floor(share * trials + rounding)), trials, 0.025),
                .high = shareAtMost(static_cast<int>(std::ceil(share * trials - rounding)), trials, 0.025)};
    }
    const double middle = (share * count + z * z / 2) / (count + z * z);
    const double reach = z * std::sqrt(share * (1 - share) * count + z * z / 4) / (count + z * z);
    return {.low = std::max(0.0, middle - reach), .high = std::min(1.0, middle + reach)};
}

double kishCount(const auto& weights) {
    double sum = 0;
    double squares = 0;
    for (const double weight : weights) {
        sum += weight;
        squares += weight * weight;
    }
    return squares > 0 ? sum * sum / squares : 0;
}

/// An image's yes-or-no answers are not independent. This many independent ones would scatter as much.
double answersPerImage(const ClassEvaluation& evaluation) {
    const double accuracy = evaluation.accuracy();
    double variance = 0;
    for (int i = 0; evaluation.isMultiLabel() && i < evaluation.total(); ++i) {
        variance += std::pow(evaluation.accuracy(i) - accuracy, 2) / evaluation.total();
    }
    return std::clamp<double>(variance > 1e-12 ? accuracy * (1 - accuracy) / variance : 1, 1,
                              evaluation.classCount());
}

ScoreInterval ofAccuracy(const ClassEvaluation& evaluation, double score) {
    ScoreInterval interval = wilsonInterval(
        score, effectiveCount(evaluation, [](int /*image*/) { return 1; }) * answersPerImage(evaluation));
    const auto& tallies = evaluation.tallies();
    if (evaluation.isMultiLabel()) {
        for (const ClassEvaluation::Tally& tally : tallies) {
            const double there = static_cast<double>(tally.images()) / evaluation.total();
            interval.baseline += std::max(there, 1 - there) / evaluation.classCount();
        }
        interval.text = tr("each class's commoner answer");
    } else {
        const auto commonest = std::ranges::max_element(tallies, {}, &ClassEvaluation::Tally::images);
        interval.baseline = static_cast<double>(commonest->images()) / evaluation.total();
        interval.text = fill(tr("the answer \"%1\""), evaluation.classes()[commonest - tallies.begin()]);
    }
    return interval;
}

/// F1 is the share that agree among the labels and the answers. It also rises with the Jaccard index, their
/// share of both sets' union. Either's interval alone is too narrow for some kinds of mistake.
ScoreInterval ofF1(const ClassEvaluation& evaluation, double score) {
    const ScoreInterval own = wilsonInterval(score, effectiveCount(evaluation, [&](int image) {
                                                 return static_cast<double>(evaluation.actual(image).size() +
                                                                            evaluation.answer(image).size());
                                             }));
    const ScoreInterval jaccard =
        wilsonInterval(score / (2 - score), effectiveCount(evaluation, [&](int image) {
                           std::vector<int> either;
                           std::ranges::set_union(evaluation.actual(image), evaluation.answer(image),
                                                  std::back_inserter(either));
                           return static_cast<double>(either.size());
                       }));
    ScoreInterval interval{.low = std::min(own.low, 2 * jaccard.low / (1 + jaccard.low)),
                           .high = std::max(own.high, 2 * jaccard.high / (1 + jaccard.high))};
    QList<ClassEvaluation::Tally> tallies = evaluation.tallies();
    std::ranges::sort(tallies, std::greater(), &ClassEvaluation::Tally::images);
    ClassEvaluation::Tally always{.missed = evaluation.overall().images()};
    for (const ClassEvaluation::Tally& tally : std::as_const(tallies)) {
        always += {.found = tally.images(),
                   .missed = -tally.images(),
                   .falseAlarms = evaluation.total() - tally.images()};
        interval.baseline = std::max(interval.baseline, always.f1());
    }
    interval.text = tr("the commonest labels");
    return interval;
}

/// From the intervals of the classes' recalls, whose reaches add up as errors do (Zou and Donner, 2008).
ScoreInterval ofBalancedAccuracy(const ClassEvaluation& evaluation, double score) {
    QMap<int, QHash<int, double>> groupsByClass;
    for (int image = 0; image < evaluation.total(); ++image) {
        ++groupsByClass[evaluation.actual(image).first()][evaluation.group(image)];
    }
    double below = 0;
    double above = 0;
    for (const auto& [label, sizes] : groupsByClass.asKeyValueRange()) {
        const double recall = evaluation.tallies()[label].recall();
        const ScoreInterval own = wilsonInterval(recall, kishCount(sizes));
        below = std::hypot(below, recall - own.low);
        above = std::hypot(above, own.high - recall);
    }
    const auto classes = static_cast<double>(groupsByClass.size());
    // Classes that share their groups go wrong together, and can tell no more than those groups do.
    const ScoreInterval joint =
        wilsonInterval(score, effectiveCount(evaluation, [](int /*image*/) { return 1; }));
    return {.low = std::min(joint.low, score - below / classes),
            .high = std::max(joint.high, score + above / classes),
            .baseline = 1 / classes,
            .text = tr("one answer")};
}

} // namespace

double effectiveCount(const ClassEvaluation& evaluation, const std::function<double(int)>& weightOf) {
    std::vector<double> weights(evaluation.groupCount());
    for (int image = 0; image < evaluation.total(); ++image) {
        weights[evaluation.group(image)] += weightOf(image);
    }
    return kishCount(weights);
}

ScoreInterval intervalOf(const ClassEvaluation& evaluation, const Metrics& metrics) {
    auto* intervalBy = metrics.measure == measures::balancedAccuracy ? ofBalancedAccuracy : ofAccuracy;
    ScoreInterval interval = (metrics.measure == measures::f1 ? ofF1 : intervalBy)(evaluation, metrics.score);
    const QString guess =
        fill(tr(" Always giving %1 would get %2."), interval.text, percentText(interval.baseline));
    const int groups = evaluation.groupCount();
    interval.text = fill(
        tr("95% confidence interval: %1 to %2%3."), percentText(interval.low), percentText(interval.high),
        groups < evaluation.total()
            ? fill(groups == 1 ? tr(", from %1 group") : tr(", from %1 independent groups"), groups)
            : QString());
    if (metrics.measure.better == Measure::Better::Lower) { // never raising an alarm is no rival
        interval.baseline = 0;
    } else {
        interval.text += guess;
    }
    return interval;
}

ScoreInterval intervalOf(const ClassEvaluation& evaluation) {
    return intervalOf(evaluation, {.score = evaluation.accuracy()});
}

int mostHitsWithin(double share, int trials, double risk) {
    double logChance = trials * std::log1p(-share);
    double chance = 0;
    for (int hits = 0; hits < trials; ++hits) {
        chance += std::exp(logChance);
        if (chance > risk) {
            return hits - 1;
        }
        logChance += std::log((trials - hits) * share / ((hits + 1) * (1 - share)));
    }
    return trials - 1;
}

double shareAtMost(int hits, int trials, double risk) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 40; ++step) {
        const double middle = (low + high) / 2;
        (mostHitsWithin(middle, trials, risk) >= hits ? high : low) = middle;
    }
    return high;
}

double shareAtLeast(int hits, int trials, double risk) {
    return 1 - shareAtMost(trials - hits, trials, risk);
}

} // namespace pupil
