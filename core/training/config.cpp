#include "core/training/config.h"

#include <QLocale>

#include <cmath>

namespace pupil {

void requireWithin(const QString& setting, std::optional<double> value, double low, double high) {
    const auto exact = [](double number) { return QString::number(number, 'g', 10); };
    if (value && (std::isnan(*value) || *value < low || *value > high)) {
        throw Error(fill(tr("The %1 cannot be %2."), setting, exact(*value)),
                    fill(tr("Choose from %1 to %2."), exact(low), exact(high)));
    }
}

Reading TrainingConfig::reading() const {
    if (task == TaskKind::Anomaly) {
        return Reading::Patches;
    }
    return task == TaskKind::Images && tile ? Reading::Tiles : Reading::Whole;
}

QJsonObject withoutMachineSettings(QJsonObject settings) {
    for (const char* key : machineSettings) {
        settings.remove(QLatin1StringView(key));
    }
    return settings;
}

bool appliesTo(const QString& key, TaskKind task) {
    using enum TaskKind;
    static const QList<std::pair<QStringList, QList<TaskKind>>> particular{
        {{"model", "weights", "height", "region", "tile"}, {Images, Anomaly}},
        {{"normal"}, {Anomaly}},
        {{"size", "resize"}, {Images, Generate, Anomaly}},
        {{"batchsize", "epochs", "lr", "rate", "schedule", "pctstart", "weightdecay", "patience", "keep",
          "tuningpct", "microbatch", "checkpointseconds"},
         {Images, Table, Ratings, Generate}},
        {{"continues", "head", "augment", "freezeepochs", "freeze", "progressive", "threshold",
          "labelsmoothing", "mixup"},
         {Images}},
        {{"precision", "loaderthreads", "cachemb"}, {Images, Generate}},
        {{"balance"}, {Images, Table}},
        {{"filter", "factors"}, {Ratings}}};
    return std::ranges::all_of(particular, [name = plainName(key), task](const auto& group) {
        return !group.first.contains(name) || group.second.contains(task);
    });
}

bool appliesTo(const QString& key, const TrainingConfig& config) {
    const bool isForSolvedHeads =
        appliesTo(key, TaskKind::Anomaly) || key == u"balance" || key == u"threshold";
    return appliesTo(key, config.task) && (config.reading() != Reading::Tiles || isForSolvedHeads);
}

const Backbone& backboneOf(const TrainingConfig& config) {
    if (config.model != automaticModel) {
        return backboneNamed(config.model);
    }
    // Of those measured, DINOv2 is the most accurate, and MobileNetV3 trains on from a solved head with the
    // most accuracy for its time. Quick finds ResNet-18's features already made by the assistant.
    const bool isFree = config.weights == pretrainedWeights && config.device.toLower() != u"xla";
    if (isFree && config.preset == Preset::Best) {
        return backboneNamed("dinov2-small");
    }
    if (isFree && config.preset == Preset::Balanced && !config.head && config.reading() == Reading::Whole) {
        return backboneNamed("mobilenetv3-large");
    }
    return backboneNamed(Architecture().backbone);
}

TrainingConfig withTask(TrainingConfig config, TaskKind task) {
    if (std::exchange(config.task, task) != task) {
        config.schedule = TrainingConfig().schedule;
        config.size = config.height = config.batchSize = config.epochs = std::nullopt;
        config.rate.reset();
    }
    return config;
}

TrainingConfig withPreset(TrainingConfig config, Preset preset) {
    config.preset = preset;
    config.head = config.continues ? config.head : std::nullopt;
    config.epochs.reset();
    config.freezeEpochs.reset();
    config.progressive.reset();
    return config;
}

void validate(const TrainingConfig& config) {
    std::ignore = backboneOf(config);
    requireWithin(tr("number of factors"), config.factors, 1, factorLimit);
    requireWithin(tr("picture size"), config.size, smallestSize, largestSize);
    requireWithin(tr("picture height"), config.height, smallestSize, largestSize);
    requireWithin(tr("tile size"), config.tile, smallestTile, largestTile);
    // Norm layers need two pictures to have a variance.
    requireWithin(tr("batch size"), config.batchSize, 2, batchLimit);
    requireWithin(tr("number of epochs"), config.epochs, 1, epochLimit);
    requireWithin(tr("number of frozen epochs"), config.freezeEpochs, 0, epochLimit);
    requireWithin(tr("warm-up share (pct-start)"), config.pctStart, 0, 1);
    requireWithin(tr("weight decay"), config.weightDecay, 0, 10);
    requireWithin(tr("threshold"), config.threshold, 0, 1);
    requireWithin(tr("label smoothing"), config.labelSmoothing, 0, 0.5);
    requireWithin(tr("MixUp strength"), config.mixUp, 0, 1);
    requireWithin(tr("patience"), config.patience, 0, epochLimit);
    requireWithin(tr("tuning share"), config.tuningShare, 0, 0.3);
    requireWithin(tr("time between checkpoints (seconds)"), config.checkpointSeconds, 0, 86'400);
    requireWithin(tr("number of workers"), config.workers, 1, workerLimit);
    requireWithin(tr("number of pictures in one pass (micro-batch)"), config.microBatch, 2, batchLimit);
    requireWithin(tr("number of threads"), config.threads, 1, threadLimit);
    requireWithin(tr("number of loader threads"), config.loaderThreads, 0, threadLimit);
    requireWithin(tr("memory for decoded pictures (MB)"), config.cacheMegabytes, 0, cacheMegabyteLimit);
    for (const AugmentationKnob& knob : augmentationKnobs) {
        requireWithin(fill(tr("augmentation \"%1\""), knob.key), config.augmentation.*knob.strength, 0,
                      knob.maximum);
    }
    if (config.continues && (!config.head || config.isFromScratch() || config.weights == pretrainedWeights)) {
        throw Error(tr("There is no model to continue."),
                    tr("Name its file and its head, or unset \"continues\"."));
    }
    if (config.rate) {
        std::ignore = parseRate(rateText(*config.rate));
    }
}

RateRange parseRate(const QString& text) {
    // A rate has no thousands, so a comma can only be a decimal one.
    const QStringList parts = QString(text).replace(u',', u'.').split(u':');
    const RateRange rate{.low = parts.first().toDouble(), .high = parts.last().toDouble()};
    const bool sound = parts.size() <= 2 && rate.low > 0 && rate.low <= rate.high && rate.high <= 1e30;
    if (!sound) {
        throw Error(fill(tr("\"%1\" is not a learning rate."), text),
                    tr("Give a number above 0, such as 1e-3, or a rising range, such as 1e-6:1e-4."));
    }
    return rate;
}

QString rateText(RateRange rate) {
    const auto text = [](double number) {
        return QString::number(number, 'g', QLocale::FloatingPointShortest);
    };
    return rate.low == rate.high ? text(rate.high) : text(rate.low) + u':' + text(rate.high);
}

} // namespace pupil
