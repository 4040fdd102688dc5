#include "core/tasks/classify/task.h"

namespace pupil {
namespace {

QString probeSentence(const Plan& plan) {
    if (plan.settings.part<ImageSettings>().tile) {
        return tr(
            "A linear head was fitted to fixed intermediate features by L2-regularised multiple-instance "
            "logistic regression, in which an image's score for a class is the maximum over its tiles.");
    }
    return fill(tr("A linear head was fitted to the fixed features by %1."),
                datasetOf(*plan.data).isNumeric ? tr("ridge regression")
                                                : tr("regularised linear discriminant analysis"));
}

QString lossName(const Dataset& dataset, const ClassifySettings& own) {
    if (dataset.isNumeric) {
        return tr("mean squared error");
    }
    return (own.balance ? tr("class-weighted ") : QString()) +
           (dataset.multiLabel ? tr("binary cross-entropy") : tr("cross-entropy")) +
           (own.labelSmoothing > 0 ? fill(tr(" with label smoothing %1"), own.labelSmoothing) : QString());
}

QStringList trainingSentences(const Plan& plan) {
    const Recipe& recipe = plan.recipe;
    const TrainingSettings& training = plan.settings.training;
    const auto own = plan.settings.part<ClassifySettings>();
    const Augmentation augmentation = cardOf(plan).augmentation;
    QStringList rates;
    for (const Phase& phase : recipe.phases) {
        const RateRange& peak = phase.rates;
        const qint64 epochs = phase.steps / recipe.stepsPerEpoch;
        rates << fill(tr("%1%2 at a peak learning rate of %3"),
                      epochs == 1 ? tr("1 epoch") : fill(tr("%1 epochs"), epochs),
                      phase.frozen ? tr(" with the backbone frozen") : QString(),
                      peak.low == peak.high
                          ? toText(peak.high)
                          : fill(tr("%1 (first layers) to %2 (head)"), peak.low, peak.high));
    }
    const Schedule schedule =
        training.schedule == Schedule::FineTune ? Schedule::OneCycle : training.schedule;
    QStringList sentences{fill(tr("Training was set to %1, with AdamW (weight decay %2), batches of %3, the "
                                  "schedule \"%4\" and a loss of %5."),
                               rates.join(tr(", then ")), training.weightDecay, recipe.batchSize,
                               keyOf(scheduleChoices, schedule), lossName(datasetOf(*plan.data), own))};
    if (recipe.earlySteps > 0) {
        sentences << fill(tr("The first %1 of them used %2 × %2 pixels."),
                          recipe.earlySteps / recipe.stepsPerEpoch, plan.details["early_size"].toInt());
    }
    QStringList changes;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        if (const double strength = augmentation.*knob.strength; strength > 0) {
            changes << fill("%1 %2%3", tr(knob.title).toLower(), strength, knob.inDegrees ? "°" : "");
        }
    }
    changes << (own.mixUp > 0 ? QStringList{fill(tr("MixUp %1"), own.mixUp)} : QStringList());
    sentences << (changes.isEmpty() ? tr("No augmentation was used.")
                                    : fill(tr("Training images were augmented (%1)."), changes.join(", ")));
    return sentences;
}

QStringList epochSentences(const Plan& plan) {
    const TrainingSettings& training = plan.settings.training;
    const int tuning = plan.details["tuning_count"].toInt();
    const bool choseOnValidation = plan.details["chose_on_validation"].toBool();
    QStringList sentences;
    if (tuning > 0) {
        sentences << fill(tr("Of the training images, %1 were held back to compare the epochs."), tuning);
    }
    const bool compares = tuning > 0 || choseOnValidation;
    if (training.patience > 0 && compares) {
        sentences << fill(tr("Training was set to stop after %1 epochs without improvement."),
                          training.patience);
    }
    if (training.keep != Keep::Best || !compares) {
        return sentences << tr("The last epoch was kept.");
    }
    if (choseOnValidation) {
        return sentences << tr(
                   "The epoch with the best validation score was kept, so that score is optimistic.");
    }
    sentences << tr("The epoch that did best on those was kept if it beat the last by more than one standard "
                    "error, and else the last.");
    if (plan.recipe.fitsProbe) {
        sentences << tr("If no epoch beat the linear head by that margin, the head was kept instead, fitted "
                        "again to all training images.");
    }
    return sentences;
}

QStringList searchSentences(const Plan& plan) {
    QStringList sentences{
        tr("The input, the backbones and the views were chosen on the training images alone, by "
           "leave-one-group-out cross-validation; under k-fold cross-validation each fold chose anew, and "
           "this describes the first."),
        tr("A linear head was fitted to the fixed features by ridge regression, with the layers weighted by "
           "marginal likelihood, and calibrated on its held-out scores.")};
    if (plan.recipe.phases.empty()) {
        return sentences;
    }
    sentences << fill(tr("A %1 was also fine-tuned on its own."),
                      backboneNamed(plan.details["tuned"].toString()).title);
    return sentences + trainingSentences(plan)
           << fill(tr("Its last epoch's logits were blended with the linear head's, in a proportion chosen "
                      "on %1 training images that it had not seen."),
                   plan.details["tuning_count"].toInt());
}

} // namespace

QStringList ClassifyTask::methods(const Plan& plan, FileNames names) const {
    QStringList sentences = VisionTask::methods(plan, names);
    if (plan.details.contains("probe")) {
        return sentences + searchSentences(plan);
    }
    if (plan.recipe.fitsProbe) {
        sentences << probeSentence(plan);
    }
    return plan.recipe.phases.empty() ? sentences
                                      : sentences + trainingSentences(plan) + epochSentences(plan);
}

} // namespace pupil
