#include "core/training/training_settings.h"

#include <QLocale>

namespace pupil {
namespace {

struct RateForm {
    static QJsonValue write(RateRange rate) { return rateText(rate); }
    static void read(const QString& /*key*/, const QJsonValue& json, RateRange& rate) {
        rate = parseRate(json.toVariant().toString());
    }
};

} // namespace

QList<Setting> TrainingSettings::declare() {
    return {choiceSetting("preset", preset, tr("how much time to spend"), presetChoices),
            setting("minutes", minutes, tr("The time to spend, in place of a preset"),
                    {QT_TR_NOOP("number of minutes"), 0.1, 100'000}),
            setting("weights", weights, tr("pretrained, none, or a safetensors file")),
            setting("continues", continues, {}).with(Setting::Flag::None),
            // Norm layers need two samples to have a variance.
            setting("batch_size", batchSize, tr("Images or rows per step"),
                    {QT_TR_NOOP("batch size"), 2, batchLimit}),
            setting("epochs", epochs, tr("Passes over the data, after fine-tune's frozen ones"),
                    {QT_TR_NOOP("number of epochs"), 1, epochLimit}),
            setting("lr", rate,
                    tr("A learning rate such as 1e-3, or a range from backbone to head such as 1e-6:1e-4"),
                    RateForm()),
            choiceSetting("schedule", schedule, tr("the learning rate's schedule"), scheduleChoices),
            setting("pct_start", pctStart, tr("Share of the run that warms up, or for flat-cos stays flat"),
                    {QT_TR_NOOP("warm-up share (pct-start)"), 0, 1}),
            setting("weight_decay", weightDecay, tr("Pull on the weights toward zero"),
                    {QT_TR_NOOP("weight decay"), 0, 10}),
            setting("patience", patience, tr("Early stopping: end after this many epochs with no new best"),
                    {QT_TR_NOOP("patience"), 0, epochLimit}),
            choiceSetting("keep", keep, tr("the epoch that becomes the model"), keepChoices),
            setting("tuning_pct", tuningShare,
                    tr("Share of the training data that is held back to choose that epoch on (0.1)"),
                    {QT_TR_NOOP("tuning share"), 0, 0.3}),
            setting("seed", seed, {}).with(Setting::Flag::None), // its flag decides the split too
            setting("checkpoint_seconds", checkpointSeconds, tr("Time between checkpoints"),
                    {QT_TR_NOOP("time between checkpoints (seconds)"), 0, 86'400})};
}

QList<Setting> MachineSettings::declare() {
    return {
        setting("device", device, "auto|cpu|cuda:N|mps|xpu|xla|plugin"),
        choiceSetting("precision", precision, tr("the type of the training steps' numbers"),
                      precisionChoices),
        setting("workers", workers,
                tr("Distributed training: processes on this machine that share each batch, a GPU for each"),
                {QT_TR_NOOP("number of workers"), 1, workerLimit}),
        setting("separate", separate, tr("on|off: train out of process; by default after a crash")),
        setting("micro_batch", microBatch, tr("The most images in one pass; a larger batch is split"),
                {QT_TR_NOOP("number of images in one pass (micro-batch)"), 2, batchLimit}),
        setting("threads", threads, tr("Threads for the arithmetic, in each worker"),
                {QT_TR_NOOP("number of threads"), 1, threadLimit}),
        setting("loader_threads", loaderThreads, tr("Threads that decode and augment images"),
                {QT_TR_NOOP("number of loader threads"), 0, threadLimit}),
        setting("cache_mb", cacheMegabytes, tr("Memory for decoded images; the rest go to the disk"),
                {QT_TR_NOOP("memory for decoded images (MB)"), 0, cacheMegabyteLimit})};
}

QJsonObject withoutMachineSettings(QJsonObject settings) {
    for (const SettingInfo& info : infoOn<MachineSettings>()) {
        settings.remove(info.key);
    }
    return settings;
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
