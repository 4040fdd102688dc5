#include "core/export/methods.h"

#include "core/dataset/folds.h"
#include "core/runs/subjects/pictures.h"

namespace pupil {
namespace {

QString dataSentence(const Dataset& dataset) {
    QStringList classes;
    for (const ClassInfo& info : dataset.classes) {
        classes << (info.total() > 0 ? QStringList{fill("%1, n = %2", info.name, info.total())}
                                     : QStringList());
    }
    if (dataset.isNumeric) {
        return fill(tr("The data were %1 images, each labelled with a number."), dataset.total());
    }
    return fill(tr("The data were %1 images in %2 %3%4."), dataset.total(), classes.size(),
                classes.size() == 1 ? tr("class") : tr("classes"),
                classes.size() <= 8 ? " (" + classes.join("; ") + u')' : QString());
}

QString togetherSentence(const Dataset& dataset) {

    QSet<QString> groups;
    for (const Item& item : dataset.items) {
        groups << (item.isUsed() ? item.group : QString());
    }
    groups.remove({});
    return groups.isEmpty()
               ? tr("Duplicates and near copies that the software detected were kept together.")
               : fill(tr("The images of each of %1 groups were kept together, as were detected near copies."),
                      groups.size());
}

QStringList framingSentences(const Framing& framing) {
    QStringList sentences;
    if (const auto& range = framing.exposure.range) {
        sentences << fill(tr("Intensities of more than 8 bits were scaled linearly from one range for all "
                             "images (%1) and clipped to it."),
                          rangeText(*range).replace(u':', tr(" to ")));
    }
    if (!framing.exposure.channels.isEmpty()) {
        const QString channels = channelsText(framing.exposure.channels);
        sentences << fill(channels.contains(u',')
                              ? tr("Channels %1 were used as red, green and blue (0: none).")
                              : tr("Only channel %1 was used."),
                          channels);
    }
    if (!framing.region.isNull()) {
        sentences << fill(tr("Images were cropped to a fixed region (left, top, width and height: %1, %2)."),
                          regionText(framing.region).replace(u',', ", "),
                          isInPixels(framing.region) ? tr("in pixels") : tr("as shares of the sides"));
    }
    const std::array ways{tr("stretching"), tr("cropping the centre"), tr("padding")};
    sentences << (framing.tile > 0 ? fill(tr("Images were cut into overlapping tiles of %1 × %2 pixels, "
                                             "given to the network at %3 × %4."),
                                          framing.tile, framing.tileHeight(), framing.size, framing.rows())
                                   : fill(tr("Images were resized to %1 × %2 pixels by %3."), framing.size,
                                          framing.rows(), ways.at(static_cast<size_t>(framing.resize))));
    return sentences;
}

QString networkSentence(const TrainingConfig& config, FileNames names) {
    const Backbone& backbone = backboneOf(config);
    if (config.isFromScratch()) {
        return fill(tr("The network was a %1 with random starting weights."), backbone.title);
    }
    const QString file = names == FileNames::Shown ? lastPartOf(config.weights) : tr("from a file");
    return fill(tr("The network was a %1 with pretrained weights (%2)."), backbone.title,
                config.weights == pretrainedWeights ? QString(backbone.weights.repository) : file);
}

QString solvingSentence(const Dataset& dataset, const TrainingConfig& config) {
    switch (config.reading()) {
    case Reading::Patches:
        return fill(
            tr("Patch features of the class \"%1\" were stored in a memory of 2,048 entries chosen "
               "by greedy k-centre selection, after "
               "PatchCore (Roth et al., 2022). An image's score was the higher of two standardised "
               "log cosine distances: that of its "
               "farthest patch to the memory, and that of its mean patch to the nearest cluster mean of the "
               "training images'. The "
               "limit was the 95th percentile of leave-one-out training scores."),
            config.normal);
    case Reading::Tiles:
        return tr("A linear head was fitted to fixed intermediate features by L2-regularised "
                  "multiple-instance logistic regression, in "
                  "which an image's score for a class is the maximum over its tiles.");
    default:
        return fill(tr("A linear head was fitted to the fixed features by %1."),
                    dataset.isNumeric ? tr("ridge regression")
                                      : tr("regularised linear discriminant analysis"));
    }
}

QString lossName(const Dataset& dataset, const TrainingConfig& config) {
    if (dataset.isNumeric) {
        return tr("mean squared error");
    }
    return (config.balance ? tr("class-weighted ") : QString()) +
           (dataset.multiLabel ? tr("binary cross-entropy") : tr("cross-entropy")) +
           (config.labelSmoothing > 0 ? fill(tr(" with label smoothing %1"), config.labelSmoothing)
                                      : QString());
}

QStringList trainingSentences(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    QStringList rates;
    for (const Phase& phase : recipe.phases) {
        const RateRange& peak = phase.rates;
        const qint64 epochs = phase.steps / recipe.stepsPerEpoch;
        rates << fill(tr("%1%2 at a peak learning rate of %3"),
                      epochs == 1 ? tr("1 epoch") : fill(tr("%1 epochs"), epochs),
                      phase.frozen ? tr(" with the body frozen") : QString(),
                      peak.low == peak.high
                          ? toText(peak.high)
                          : fill(tr("%1 (first layers) to %2 (head)"), peak.low, peak.high));
    }
    const Schedule schedule = config.schedule == Schedule::FineTune ? Schedule::OneCycle : config.schedule;
    QStringList sentences{fill(tr("Training was set to %1, with AdamW (weight decay %2), batches of %3, the "
                                  "schedule \"%4\" and a loss of %5."),
                               rates.join(tr(", then ")), config.weightDecay, recipe.batchSize,
                               keyOf(scheduleChoices, schedule), lossName(dataset, config))};
    if (recipe.earlySteps > 0) {
        sentences << fill(tr("The first %1 of them used %2 × %2 pixels."),
                          recipe.earlySteps / recipe.stepsPerEpoch, recipe.earlySize);
    }
    QStringList changes;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        if (const double strength = config.augmentation.*knob.strength; strength > 0) {
            changes << fill("%1 %2%3", tr(knob.title).toLower(), strength, knob.inDegrees ? "°" : "");
        }
    }
    changes << (config.mixUp > 0 ? QStringList{fill(tr("MixUp %1"), config.mixUp)} : QStringList());
    sentences << (changes.isEmpty() ? tr("No augmentation was used.")
                                    : fill(tr("Training images were augmented (%1)."), changes.join(", ")));
    if (config.patience > 0) {
        sentences << fill(tr("Training stopped after %1 epochs without improvement."), config.patience);
    }
    const auto tuning = std::ranges::count_if(withTuningImages(dataset, config, recipe).items, &Item::tunes);
    if (tuning > 0) {
        sentences << fill(tr("Of the training images, %1 were held back to compare the epochs."), tuning);
    }
    if (config.keep == Keep::Best && config.tuningShare == 0) { // see readRunConfig()
        return sentences << tr(
                   "The epoch with the best validation score was kept, so that score is optimistic.");
    }
    sentences << (config.keep == Keep::Best && tuning > 0 ? tr("The epoch that did best on those was kept.")
                                                          : tr("The last epoch was kept."));

    return sentences;
}

QString methodsWith(const Dataset& dataset, const TrainingConfig& config, const QStringList& splitting,
                    FileNames names) {
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
    return (QStringList{dataSentence(dataset)} + splitting +
            framingSentences(framingOf(config, recipe, dataset.exposure)) +
            QStringList{networkSentence(config, names)} +
            (recipe.solvesHead ? QStringList{solvingSentence(dataset, config)} : QStringList()) +
            (recipe.phases.empty() ? QStringList() : trainingSentences(dataset, config, recipe)) +
            QStringList{fill(tr("The software was Pupil %1 (device %2, %3, seed %4)."), PUPIL_VERSION,
                             config.device, keyOf(precisionChoices, config.precision), config.seed)})
        .join(u' ');
}

} // namespace

QString methodsOf(const Dataset& dataset, const TrainingConfig& config, FileNames names) {
    const bool byFolders = dataset.splitRule.byFolders;
    QStringList splitting{
        fill(tr("They were split%1 into %2 for training, %3 for validation and %4 for testing."),
             byFolders ? tr(" by their folders") : QString(), dataset.count(Split::Train),
             dataset.count(Split::Valid), dataset.count(Split::Test))};
    // Folders and moves by hand can part what the dealer keeps together.
    QHash<int, Split> sides;
    const bool isWhole = std::ranges::all_of(dataset.items, [&](const Item& item) {
        return !item.isUsed() || item.cluster < 0 ||
               *sides.tryInsert(item.cluster, item.split).iterator == item.split;
    });
    splitting << (isWhole ? togetherSentence(dataset)
                          : tr("Some groups or near copies had images in more than one of these parts."));
    return methodsWith(dataset, config, splitting, names);
}

QString methodsOf(const CrossValidation& result, FileNames names) {
    const Dataset& dataset = result.dataset;
    QStringList splitting{fill(tr("Performance was estimated by %1%2-fold cross-validation, and is given as "
                                  "the mean and the standard deviation over the folds."),
                               dataset.isNumeric ? QString() : tr("stratified "), result.folds.size()),
                          togetherSentence(dataset)};
    if (dataset.count(Split::Test) > 0) {
        splitting << fill(tr("The %1 test images took no part."), dataset.count(Split::Test));
    }
    return methodsWith(holdingOut(dataset, result.foldOfItem, 0), result.config, splitting, names);
}

} // namespace pupil
