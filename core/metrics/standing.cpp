#include "core/metrics/standing.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

/// A picture's yes-or-no answers are not independent. This many independent ones would scatter as much.
double effectiveAnswers(const Evaluation& evaluation) {
    const double pictures = evaluation.total();
    const double accuracy = evaluation.accuracy();
    double variance = 0;
    for (int i = 0; i < evaluation.total(); ++i) {
        variance += std::pow(evaluation.accuracy(i) - accuracy, 2) / pictures;
    }
    const double perPicture = variance > 1e-12 ? accuracy * (1 - accuracy) / variance : 1;
    return pictures * std::clamp<double>(perPicture, 1, evaluation.classCount());
}

} // namespace

Standing standingOf(const Evaluation& evaluation) {
    constexpr double z = 1.959963984540054;
    const double count = evaluation.isMultiLabel() ? effectiveAnswers(evaluation) : evaluation.total();
    const double share = evaluation.accuracy();
    const double middle = (share * count + z * z / 2) / (count + z * z);
    const double reach = z * std::sqrt(share * (1 - share) * count + z * z / 4) / (count + z * z);
    Standing standing{.low = std::max(0.0, middle - reach), .high = std::min(1.0, middle + reach)};

    const auto& tallies = evaluation.tallies();
    QString guess = tr("each class's commoner answer");
    if (evaluation.isMultiLabel()) {
        for (const Evaluation::Tally& tally : tallies) {
            const double there = static_cast<double>(tally.pictures()) / evaluation.total();
            standing.baseline += std::max(there, 1 - there) / evaluation.classCount();
        }
    } else {
        const auto commonest = std::ranges::max_element(tallies, {}, &Evaluation::Tally::pictures);
        standing.baseline = static_cast<double>(commonest->pictures()) / evaluation.total();
        guess = fill(tr("the answer \"%1\""), evaluation.classes()[commonest - tallies.begin()]);
    }
    standing.text =
        fill(tr("95% confidence interval: %1 to %2. Always giving %3 would get %4."),
             percentText(standing.low), percentText(standing.high), guess, percentText(standing.baseline));
    return standing;
}

} // namespace pupil
