#include "core/metrics/standing.h"

#include "core/base/text.h"
#include "core/metrics/binomial.h"

#include <cmath>

namespace pupil {
namespace {

/// Wilson's interval, and the exact one where there are too few trials for that to hold.
Standing intervalOf(double share, double count) {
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
double answersPerImage(const Evaluation& evaluation) {
    const double accuracy = evaluation.accuracy();
    double variance = 0;
    for (int i = 0; evaluation.isMultiLabel() && i < evaluation.total(); ++i) {
        variance += std::pow(evaluation.accuracy(i) - accuracy, 2) / evaluation.total();
    }
    return std::clamp<double>(variance > 1e-12 ? accuracy * (1 - accuracy) / variance : 1, 1,
                              evaluation.classCount());
}

Standing ofAccuracy(const Evaluation& evaluation, double score) {
    Standing standing = intervalOf(score, effectiveCount(evaluation, [](int /*image*/) { return 1; }) *
                                              answersPerImage(evaluation));
    const auto& tallies = evaluation.tallies();
    if (evaluation.isMultiLabel()) {
        for (const Evaluation::Tally& tally : tallies) {
            const double there = static_cast<double>(tally.pictures()) / evaluation.total();
            standing.baseline += std::max(there, 1 - there) / evaluation.classCount();
        }
        standing.text = tr("each class's commoner answer");
    } else {
        const auto commonest = std::ranges::max_element(tallies, {}, &Evaluation::Tally::pictures);
        standing.baseline = static_cast<double>(commonest->pictures()) / evaluation.total();
        standing.text = fill(tr("the answer \"%1\""), evaluation.classes()[commonest - tallies.begin()]);
    }
    return standing;
}

/// F1 is the share that agree among the labels and the answers. It also rises with the Jaccard index, their
/// share of both sets' union. Either's interval alone is too narrow for some kinds of mistake.
Standing ofF1(const Evaluation& evaluation, double score) {
    const Standing own = intervalOf(score, effectiveCount(evaluation, [&](int image) {
                                        return static_cast<double>(evaluation.actual(image).size() +
                                                                   evaluation.answer(image).size());
                                    }));
    const Standing jaccard =
        intervalOf(score / (2 - score), effectiveCount(evaluation, [&](int image) {
                       std::vector<int> either;
                       std::ranges::set_union(evaluation.actual(image), evaluation.answer(image),
                                              std::back_inserter(either));
                       return static_cast<double>(either.size());
                   }));
    Standing standing{.low = std::min(own.low, 2 * jaccard.low / (1 + jaccard.low)),
                      .high = std::max(own.high, 2 * jaccard.high / (1 + jaccard.high))};
    QList<Evaluation::Tally> tallies = evaluation.tallies();
    std::ranges::sort(tallies, std::greater(), &Evaluation::Tally::pictures);
    Evaluation::Tally always{.missed = evaluation.overall().pictures()};
    for (const Evaluation::Tally& tally : std::as_const(tallies)) {
        always += {.found = tally.pictures(),
                   .missed = -tally.pictures(),
                   .falseAlarms = evaluation.total() - tally.pictures()};
        standing.baseline = std::max(standing.baseline, always.f1());
    }
    standing.text = tr("the commonest labels");
    return standing;
}

/// From the intervals of the classes' recalls, whose reaches add up as errors do (Zou and Donner, 2008).
Standing ofBalancedAccuracy(const Evaluation& evaluation, double score) {
    QMap<int, QHash<int, double>> groupsByClass;
    for (int image = 0; image < evaluation.total(); ++image) {
        ++groupsByClass[evaluation.actual(image).first()][evaluation.group(image)];
    }
    double below = 0;
    double above = 0;
    for (const auto& [label, sizes] : groupsByClass.asKeyValueRange()) {
        const double recall = evaluation.tallies()[label].recall();
        const Standing own = intervalOf(recall, kishCount(sizes));
        below = std::hypot(below, recall - own.low);
        above = std::hypot(above, own.high - recall);
    }
    const auto classes = static_cast<double>(groupsByClass.size());
    // Classes that share their groups go wrong together, and can tell no more than those groups do.
    const Standing joint = intervalOf(score, effectiveCount(evaluation, [](int /*image*/) { return 1; }));
    return {.low = std::min(joint.low, score - below / classes),
            .high = std::max(joint.high, score + above / classes),
            .baseline = 1 / classes,
            .text = tr("one answer")};
}

} // namespace

double effectiveCount(const Evaluation& evaluation, const std::function<double(int)>& weightOf) {
    std::vector<double> weights(evaluation.groupCount());
    for (int image = 0; image < evaluation.total(); ++image) {
        weights[evaluation.group(image)] += weightOf(image);
    }
    return kishCount(weights);
}

Standing standingOf(const Evaluation& evaluation, const Metrics& metrics) {
    auto* standingBy = metrics.measure == Measure::BalancedAccuracy ? ofBalancedAccuracy : ofAccuracy;
    Standing standing = (metrics.measure == Measure::F1 ? ofF1 : standingBy)(evaluation, metrics.score);
    const QString guess =
        fill(tr(" Always giving %1 would get %2."), standing.text, percentText(standing.baseline));
    const int groups = evaluation.groupCount();
    standing.text = fill(
        tr("95% confidence interval: %1 to %2%3."), percentText(standing.low), percentText(standing.high),
        groups < evaluation.total()
            ? fill(groups == 1 ? tr(", from %1 group") : tr(", from %1 independent groups"), groups)
            : QString());
    if (metrics.measure == Measure::FalseAlarms) {
        standing.baseline = 0;
    } else {
        standing.text += guess;
    }
    return standing;
}

Standing standingOf(const Evaluation& evaluation) {
    return standingOf(evaluation, {.score = evaluation.accuracy()});
}

} // namespace pupil
