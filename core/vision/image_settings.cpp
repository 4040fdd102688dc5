#include "core/vision/image_settings.h"

#include "core/vision/vision_task.h"

namespace pupil {
namespace {

struct ModelForm : PlainForm {
    static void read(const QString& key, const QJsonValue& json, QString& model) {
        PlainForm::read(key, json, model);
        if (model != automaticModel) {
            std::ignore = backboneNamed(model);
        }
    }
};

struct RegionForm {
    static QJsonValue write(const QRectF& region) { return regionText(region); }
    static void read(const QString& key, const QJsonValue& json, QRectF& region) {
        requireType(json.isString(), key, tr("text in quotes"));
        region = parseRegion(json.toString());
    }
};

/// A preset's key, an object of strengths, or text such as "zoom=0.1,hue=10".
struct AugmentationForm {
    static QJsonValue write(const Augmentation& augmentation) { return toJson(augmentation); }
    static void read(const QString& key, const QJsonValue& json, Augmentation& augmentation) {
        if (!json.isObject() && !json.toString().contains(u'=')) {
            augmentation = valueOf(augmentationPresets, json.toVariant().toString(), key);
            return;
        }
        QJsonObject strengths = json.toObject();
        for (const QString& entry : json.toString().split(u',', Qt::SkipEmptyParts)) {
            bool isNumber = false;
            strengths[entry.section(u'=', 0, 0).trimmed()] = entry.section(u'=', 1).toDouble(&isNumber);
            requireType(isNumber, key, tr("strengths such as rotation=10,zoom=0.1"));
        }
        augmentation = {};
        for (const AugmentationKnob& knob : augmentationKnobs) {
            const QJsonValue strength = strengths.take(knob.key);
            requireType(strength.isDouble() || strength.isUndefined(), knob.key, tr("a number"));
            requireWithin(fill(tr("augmentation \"%1\""), knob.key), strength.toDouble(), 0, knob.maximum);
            augmentation.*knob.strength = strength.toDouble();
        }
        if (!strengths.isEmpty()) {
            throw Error(fill(tr("There is no setting %1."), quotedList(strengths.keys())),
                        tr("Check the spelling against the config.json of any run."));
        }
    }
};

} // namespace

QList<Setting> ImageSettings::declare() {
    return {setting("model", model, fill(tr("auto|%1: the backbone"), keysText(backbones())), ModelForm()),
            setting("size", size, tr("Width of the network's input, in pixels, and by default its height"),
                    {QT_TR_NOOP("image size"), smallestSize, largestSize}),
            setting("height", height, tr("Height of an oblong input"),
                    {QT_TR_NOOP("image height"), smallestSize, largestSize}),
            choiceSetting("resize", resize, tr("how an image gets the input's shape"), resizeChoices),
            setting("region", region,
                    tr("LEFT,TOP,WIDTH,HEIGHT of the part of each image to use, in pixels or in shares"),
                    RegionForm()),
            setting("tile", tile, tr("Judge each image by its tiles of this width, in pixels"),
                    {QT_TR_NOOP("tile size"), smallestTile, largestTile})};
}

QList<Setting> AugmentSettings::declare() {
    return {setting("augment", augmentation,
                    fill(tr("%1, or strengths such as rotation=10,zoom=0.1"), keysText(augmentationPresets)),
                    AugmentationForm())};
}

const Backbone& backboneOf(const Settings& settings) {
    if (const QString model = settings.part<ImageSettings>().model; model != automaticModel) {
        return backboneNamed(model);
    }
    const VisionTask* task = visionTaskOf(settings);
    return task != nullptr ? task->automaticBackbone(settings) : backboneNamed(Architecture().backbone);
}

QJsonObject toJson(const Augmentation& augmentation) {
    QJsonObject json;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        json[knob.key] = augmentation.*knob.strength;
    }
    return json;
}

Augmentation augmentationFromJson(const QJsonValue& json) {
    Augmentation augmentation;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        augmentation.*knob.strength = std::clamp(json[knob.key].toDouble(), 0.0, knob.maximum);
    }
    return augmentation;
}

QString augmentationText(const Augmentation& augmentation) {
    QStringList parts;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        if (const double strength = augmentation.*knob.strength; strength > 0) {
            parts << fill("%1=%2", knob.key, strength);
        }
    }
    return parts.isEmpty() ? "none" : parts.join(u',');
}

} // namespace pupil
