#include "core/base/files.h"
#include "core/training/config.h"

#include <cmath>
#include <limits>

namespace pupil {
namespace {

/// The one list of JSON keys, for reading and writing.
void forEachSetting(auto& config, const auto& visit) {
    visit("task", config.task, taskChoices);
    visit("preset", config.preset, presetChoices);
    visit("model", config.model);
    visit("weights", config.weights);
    visit("continues", config.continues);
    visit("head", config.head, headChoices);
    visit("size", config.size);
    visit("height", config.height);
    visit("resize", config.resize, resizeChoices);
    visit("region", config.region);
    visit("tile", config.tile);
    visit("augment", config.augmentation);
    visit("batch_size", config.batchSize);
    visit("epochs", config.epochs);
    visit("lr", config.rate);
    visit("schedule", config.schedule, scheduleChoices);
    visit("pct_start", config.pctStart);
    visit("freeze_epochs", config.freezeEpochs);
    visit("freeze", config.freeze);
    visit("progressive", config.progressive);
    visit("weight_decay", config.weightDecay);
    visit("balance", config.balance);
    visit("threshold", config.threshold);
    visit("label_smoothing", config.labelSmoothing);
    visit("mixup", config.mixUp);
    visit("patience", config.patience);
    visit("keep", config.keep, keepChoices);
    visit("tuning_pct", config.tuningShare);
    visit("device", config.device);
    visit("precision", config.precision, precisionChoices);
    visit("workers", config.workers);
    visit("separate", config.separate);
    visit("micro_batch", config.microBatch);
    visit("seed", config.seed);
    visit("threads", config.threads);
    visit("loader_threads", config.loaderThreads);
    visit("cache_mb", config.cacheMegabytes);
    visit("checkpoint_seconds", config.checkpointSeconds);
    visit("filter", config.filter, filterChoices);
    visit("factors", config.factors);
    visit("normal", config.normal);
}

struct Writer {
    static QJsonValue write(const auto& value) { return value; }
    static QJsonValue write(quint32 value) { return qint64{value}; }
    static QJsonValue write(const QRectF& region) { return regionText(region); }
    static QJsonValue write(RateRange rate) { return rateText(rate); }
    template <class Value, size_t Count>
    static QJsonValue write(Value value, const std::array<Choice<Value>, Count>& choices) {
        return keyOf(choices, value);
    }

    static QJsonValue write(const Augmentation& augmentation) { return toJson(augmentation); }

    template <class Value>
    static QJsonValue write(const std::optional<Value>& value, const auto&... choices) {
        return value ? write(*value, choices...) : QJsonValue();
    }
};

void refuseLeftovers(const QJsonObject& json) {
    if (!json.isEmpty()) {
        throw Error(fill(tr("There is no setting %1."), quotedList(json.keys())),
                    tr("Check the spelling against the config.json of any run."));
    }
}

struct Reader {
    QString key;
    QJsonValue json;

    void require(bool condition, const QString& kind) const {
        if (!condition) {
            throw Error(fill(tr("The setting \"%1\" has the wrong kind of value."), key),
                        fill(tr("Give %1."), kind));
        }
    }
    void read(QString& value) const {
        require(json.isString(), tr("text in quotes"));
        value = json.toString();
    }
    void read(bool& value) const {
        require(json.isBool(), tr("true or false"));
        value = json.toBool();
    }
    void read(double& value) const {
        require(json.isDouble(), tr("a number"));
        value = json.toDouble();
    }
    template <std::integral Whole>
    void read(Whole& value) const {
        const qint64 number = json.toInteger(std::numeric_limits<qint64>::min());
        require(std::in_range<Whole>(number), tr("a whole number"));
        value = static_cast<Whole>(number);
    }
    void read(QRectF& value) const {
        require(json.isString(), tr("text in quotes"));
        value = parseRegion(json.toString());
    }
    void read(RateRange& value) const { value = parseRate(json.toVariant().toString()); }
    template <class Value, size_t Count>
    void read(Value& value, const std::array<Choice<Value>, Count>& choices) const {
        value = valueOf(choices, json.toVariant().toString(), key);
    }

    void read(Augmentation& value) const {
        if (!json.isObject() && !json.toString().contains(u'=')) {
            read(value, augmentationPresets);
            return;
        }
        QJsonObject strengths = json.toObject();
        for (const QString& entry :
             json.toString().split(u',', Qt::SkipEmptyParts)) { // as in "zoom=0.1,hue=10"
            bool isNumber = false;
            strengths[entry.section(u'=', 0, 0).trimmed()] = entry.section(u'=', 1).toDouble(&isNumber);
            require(isNumber, tr("strengths such as rotation=10,zoom=0.1"));
        }
        value = {};
        for (const AugmentationKnob& knob : augmentationKnobs) {
            if (strengths.contains(knob.key)) {
                Reader{.key = knob.key, .json = strengths.take(knob.key)}.read(value.*knob.strength);
            }
        }
        refuseLeftovers(strengths);
    }

    template <class Value>
    void read(std::optional<Value>& value, const auto&... choices) const {
        value.reset();
        if (!json.isNull()) {
            read(value.emplace(), choices...);
        }
    }
};

} // namespace

QJsonObject toJson(const Augmentation& augmentation) {
    QJsonObject json;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        json[knob.key] = augmentation.*knob.strength;
    }
    return json;
}

QJsonObject toJson(const TrainingConfig& config) {
    QJsonObject json;
    forEachSetting(config,
                   [&](const char* key, const auto&... setting) { json[key] = Writer::write(setting...); });
    return json;
}

TrainingConfig withJson(TrainingConfig config, const QJsonObject& json) {
    QJsonObject unread = json;
    forEachSetting(config, [&](const char* key, auto&... setting) {
        if (unread.contains(key)) {
            Reader{.key = key, .json = unread.take(key)}.read(setting...);
        }
    });
    refuseLeftovers(unread);
    validate(config);
    return config;
}

TrainingConfig readConfig(const QString& path, const TrainingConfig& base) try {
    return withJson(base, readJson(path, 1 << 20));
} catch (const Error& error) {
    throw error.about(path);
}

} // namespace pupil
