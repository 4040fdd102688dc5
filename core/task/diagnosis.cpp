#include "core/task/diagnosis.h"

#include "core/metrics/interval.h"

#include <ranges>

namespace pupil {

QList<Diagnosis> diagnose(const StartEvent& start, const QList<EpochEvent>& epochs) {
    // Losses are measured against that of guessing, so that the rules hold for any number of classes. A task
    // that has none, such as one of two networks that compete, has no loss to judge.
    const double guess = start.guessingLoss;
    if (epochs.isEmpty() || epochs.last().epoch == 0 || guess <= 0) {
        return {};
    }
    const EpochEvent& last = epochs.last();
    const EpochEvent lowest =
        std::ranges::min(epochs, {}, [](const EpochEvent& epoch) { return epoch.valid.loss; });
    const double rise = last.valid.loss - lowest.valid.loss;
    const double trainedBefore = std::isnan(lowest.trainLoss) ? lowest.valid.loss : lowest.trainLoss;
    if (last.trainLoss > 2 * guess || (last.trainLoss > trainedBefore + guess / 2 && rise > guess / 4)) {
        return {{.kind = Diagnosis::Kind::Diverges,
                 .text = fill(tr("The run diverges: its steps are so large that it gets worse even on the "
                                 "training data. Its loss is %1, and guessing would cost %2. Lower the "
                                 "learning rate, or let Pupil find one."),
                              last.trainLoss, guess)}};
    }
    // A linear probe's own training loss is of plain images that it has been fitted to, and no epoch gets
    // near it.
    const double usual = lowest.epoch == 0 ? std::max(trainedBefore, lowest.valid.loss) : trainedBefore;
    const EpochEvent highest = std::ranges::max(epochs, {}, [&](const EpochEvent& epoch) {
        return epoch.epoch > lowest.epoch ? epoch.trainLoss : 0;
    });
    if (highest.epoch > lowest.epoch && highest.trainLoss > usual + guess / 5 && rise > guess / 10) {
        return {
            {.kind = Diagnosis::Kind::Diverges,
             .text = fill(tr("The learning rate is too high: the run undid what the model knew, even of the "
                             "training data. Its training loss rose to %1 at epoch %2, and its validation "
                             "loss from %3 to %4. Lower the learning rate, or let Pupil find one."),
                          highest.trainLoss, highest.epoch, lowest.valid.loss, last.valid.loss)}};
    }
    // One bad epoch is noise.
    const auto isWorse = [&](const EpochEvent& epoch) {
        return epoch.epoch > lowest.epoch && epoch.valid.loss > 1.1 * lowest.valid.loss + 0.03;
    };
    if (isWorse(last) && isWorse(epochs[epochs.size() - 2]) && last.trainLoss < last.valid.loss / 2 &&
        last.trainLoss < (lowest.epoch == 0 ? std::max(epochs[1].trainLoss, trainedBefore) : trainedBefore)) {
        return {
            {.kind = Diagnosis::Kind::Overfits,
             .text = fill(
                 tr("The run overfits: it learns the training data by heart and does worse on the rest. The "
                    "validation loss has risen from %1 at epoch %2 to %3, while the training loss is down to "
                    "%4. Add data, train for fewer epochs or, with images, strengthen the augmentation."),
                 lowest.valid.loss, lowest.epoch, last.valid.loss, last.trainLoss)}};
    }
    return {};
}

QList<Diagnosis> diagnose(const Assessment& assessment) {
    if (assessment.hasNumbers()) {
        return diagnose(assessment.regression);
    }
    if (assessment.items.isEmpty() || assessment.measure.better == Measure::Better::Lower) {
        return {};
    }
    const Metrics metrics = metricsOf(assessment);
    const ScoreInterval interval = intervalOf(assessment.evaluation, metrics);
    if (interval.low > interval.baseline) {
        return {};
    }
    const QString verdict = metrics.score > interval.baseline
                                ? tr("The model may be no better than the baseline: its %1 of %2 is too "
                                     "close to the %3 of always giving the commonest answer for so little "
                                     "validation data to tell. Add data, or train for longer.")
                                : tr("The model does no better than the baseline: its %1 is %2, and always "
                                     "giving the commonest answer gets %3. Check the labels, train for "
                                     "longer or, with images, start from pretrained weights.");
    return {{.kind = Diagnosis::Kind::NoBetterThanBaseline,
             .text = fill(verdict, measureName(metrics.measure), scoreText(metrics),
                          percentText(interval.baseline))}};
}

QList<Diagnosis> diagnose(const Regression& regression) {
    if (regression.total() == 0 || regression.rmse() < 0.98 * regression.baseline()) {
        return {};
    }
    return {{.kind = Diagnosis::Kind::NoBetterThanBaseline,
             .text = fill(tr("The model does no better than the baseline: its RMSE is %1, and that of always "
                             "answering the mean is %2. Check the numbers, add data, or train for longer."),
                          numberText(regression.rmse()), numberText(regression.baseline()))}};
}

QStringList textsOf(const QList<Diagnosis>& diagnoses) {
    return diagnoses | std::views::transform(&Diagnosis::text) | std::ranges::to<QStringList>();
}

} // namespace pupil
