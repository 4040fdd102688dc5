#include "core/export/methods.h"

#include "core/base/files.h"
#include "core/dataset/folds.h"
#include "core/dataset/stacks.h"
#include "core/records/catalogue.h"
#include "core/records/run_files.h"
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
    if (!framing.exposure.ranges.isEmpty()) {
        sentences << fill(tr("Each channel was scaled linearly from its own range, the same for all images "
                             "(%1), and clipped to it."),
                          rangesText(framing.exposure).replace(u':', tr(" to ")).replace(u',', ", "));
    } else if (const auto& range = framing.exposure.range) {
        sentences << fill(tr("Intensities of more than 8 bits were scaled linearly from one range for all "
                             "images (%1) and clipped to it."),
                          rangeText(*range).replace(u':', tr(" to ")));
    }
    if (framing.exposure.planes() > 3) {
        sentences << fill(
            tr("Channels %1 went through the backbone three at a time%2, and their features were "
               "concatenated."),
            channelsText(framing.exposure.channels),
            framing.exposure.planes() > viewedPlanes
                ? fill(tr(" after neighbours were averaged into %1"), viewedPlanes)
                : QString());
    } else if (!framing.exposure.channels.isEmpty()) {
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
    return sentences;
}

/// What a run compared its epochs on.
enum class Judge { HeldBack, Validation };

QStringList epochSentences(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe,
                           Judge judge) {
    const auto tuning = std::ranges::count_if(withTuningImages(dataset, config, recipe).items, &Item::tunes);
    QStringList sentences;
    if (tuning > 0) {
        sentences << fill(tr("Of the training images, %1 were held back to compare the epochs."), tuning);
    }
    const bool compares = tuning > 0 || judge == Judge::Validation;
    if (config.patience > 0 && compares) {
        sentences << fill(tr("Training was set to stop after %1 epochs without improvement."),
                          config.patience);
    }
    if (config.keep != Keep::Best || !compares) {
        return sentences << tr("The last epoch was kept.");
    }
    if (judge == Judge::Validation) {
        return sentences << tr(
                   "The epoch with the best validation score was kept, so that score is optimistic.");
    }
    sentences << tr("The epoch that did best on those was kept if it beat the last by more than one standard "
                    "error, and else the last.");
    if (recipe.solvesHead) {
        sentences << tr(
            "If no epoch beat the linear head by that margin, the head was kept instead, fitted again "
            "to all training images.");
    }
    return sentences;
}

QStringList stackSentences(const StackView& view, bool hasSlices) {
    QStringList sentences;
    if (view.series > 0) {
        sentences << fill(tr("Series %1 of each file was used."), view.series + 1);
    }
    if (view.z != StackView::projected) {
        sentences << (view.z == StackView::each ? tr("Each slice of a stack counted as an image.")
                                                : fill(tr("Slice %1 of each stack was used."), view.z + 1));
    } else if (hasSlices) {
        sentences << tr("Stacks were reduced to their maximum intensity projection.");
    }
    if (view.t != 0) {
        sentences << (view.t == StackView::each ? tr("Each time point counted as an image.")
                                                : fill(tr("Time point %1 was used."), view.t + 1));
    }
    return sentences;
}

QString methodsWith(const Dataset& dataset, const TrainingConfig& config, const QStringList& splitting,
                    FileNames names, Judge judge = Judge::HeldBack) {
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
    return (QStringList{dataSentence(dataset)} + splitting +
            stackSentences(dataset.exposure.stack, longestAxesIn(dataset).slices > 1) +
            framingSentences(framingOf(config, recipe, dataset.exposure)) +
            QStringList{networkSentence(config, names)} +
            (recipe.solvesHead ? QStringList{solvingSentence(dataset, config)} : QStringList()) +
            (recipe.phases.empty() ? QStringList()
                                   : trainingSentences(dataset, config, recipe) +
                                         epochSentences(dataset, config, recipe, judge)) +
            QStringList{fill(tr("The software was Pupil %1 (device %2, %3, seed %4)."), PUPIL_VERSION,
                             config.device, keyOf(precisionChoices, config.precision), config.seed)})
        .join(u' ');
}

QStringList splitSentences(const Dataset& dataset) {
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
    return splitting << (isWhole
                             ? togetherSentence(dataset)
                             : tr("Some groups or near copies had images in more than one of these parts."));
}

} // namespace

QString methodsOfRun(const Dataset& dataset, const QString& runPath, FileNames names) {
    // Runs that have no such setting are from before images were held back.
    const bool holdsBack = !readJson(runPath + run_files::config, 1 << 20).value("tuning_pct").isUndefined();
    return methodsWith(dataset, readRunConfig(runPath), splitSentences(dataset), names,
                       holdsBack ? Judge::HeldBack : Judge::Validation);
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
