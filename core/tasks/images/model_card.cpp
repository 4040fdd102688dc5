#include "core/tasks/images/model_card.h"

#include "core/dataset/readiness.h"
#include "core/tasks/model_file.h"
#include "core/training/config.h"

#include <QJsonArray>

namespace pupil {
namespace {

QJsonArray toArray(const std::array<double, 3>& values) {
    return {values[0], values[1], values[2]};
}

std::array<double, 3> toTriple(const QJsonValue& json) {
    return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble()};
}

QJsonObject splitsToJson(const QHash<QString, Split>& splits) {
    QJsonObject json;
    for (const auto& choice : splitChoices) {
        QStringList paths = splits.keys(choice.value);
        paths.sort();
        json[choice.key] = QJsonArray::fromStringList(paths);
    }
    return json;
}

QHash<QString, Split> splitsFromJson(const QJsonValue& json) {
    QHash<QString, Split> splits;
    for (const auto& choice : splitChoices) {
        for (const auto& path : json[choice.key].toArray()) {
            splits[path.toString()] = choice.value;
        }
    }
    return splits;
}

Augmentation augmentationFromJson(const QJsonValue& json) {
    Augmentation augmentation;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        augmentation.*knob.strength = std::clamp(json[knob.key].toDouble(), 0.0, knob.maximum);
    }
    return augmentation;
}

} // namespace

std::vector<float> ModelCard::tempered(std::span<const float> logits) const {
    std::vector<float> result(logits.size());
    std::ranges::transform(logits, result.begin(),
                           [this](float logit) { return static_cast<float>(logit / temperature); });
    return result;
}

QJsonObject toMetadata(const ModelCard& card) {
    QJsonObject json{
        {"model", card.backbone},
        {"head", keyOf(headChoices, card.head)},
        {"classes", QJsonArray::fromStringList(card.classes)},
        {"normal", card.normal ? *card.normal : QJsonValue()},
        {"group_regex", card.groupPattern},
        {"decision", toJson(card.policy, card.classes)},
        {"mean", toArray(card.normalisation.mean)},
        {"std", toArray(card.normalisation.deviation)},
        {"threshold", card.threshold ? *card.threshold : QJsonValue()},
        {"label_rule", toJson(card.labelRule)},
        {"splits", splitsToJson(card.splits)},
        {"temperature", card.temperature},
        {"augment", toJson(card.augmentation)},
        {"familiar", QJsonObject{{"sample", QString::fromLatin1(card.familiarity.sample.toBase64())},
                                 {"width", card.familiarity.width},
                                 {"floor", card.familiarity.floor}}},
        {"number", card.scale
                       ? QJsonObject{{"mean", card.scale->centre}, {"deviation", card.scale->deviation}}
                       : QJsonValue()}};
    for (const QJsonObject framing = toJson(card.framing); const QString& key : framing.keys()) {
        json[key] = framing[key];
    }
    return metadataFor(card.task(), json);
}

ModelCard cardFromMetadata(const QJsonObject& metadata) {
    const ModelDescription description = descriptionIn(metadata);
    const bool findsAnomalies = description.task == TaskKind::Anomaly;
    requireModelFor(findsAnomalies ? TaskKind::Anomaly : TaskKind::Images, description.task);
    const QJsonValue json = description.json;
    const QJsonValue number = json["number"];
    const QStringList classes = json["classes"].toVariant().toStringList();
    const auto isWithin = [&](const char* key, int low, int high, bool isOptional) {
        return (json[key].toInt() >= low && json[key].toInt() <= high) ||
               (isOptional && !json[key].isDouble());
    };
    const bool isFramed = isWithin("size", smallestSize, largestSize, false) &&
                          isWithin("height", smallestSize, largestSize, true) &&
                          isWithin("tile", smallestTile, largestTile, true);
    const Normalisation normalisation{.mean = toTriple(json["mean"]), .deviation = toTriple(json["std"])};
    const double temperature = json["temperature"].toDouble(1);
    const QJsonValue familiar = json["familiar"];
    if (temperature < 1 / temperatureLimit || temperature > temperatureLimit ||
        QSet(classes.begin(), classes.end()).size() < classes.size() ||
        (number.isObject() ? classes.size() != 1 || number["deviation"].toDouble() <= 0
                           : classes.size() < 2) ||
        classes.size() > classLimit || !isFramed || (findsAnomalies && classes != anomalyClasses()) ||
        std::ranges::min(normalisation.deviation) <= 0) {
        throw damagedDescription();
    }

    return {.backbone = json["model"].toString(),
            .head = valueOf(headChoices, json["head"].toString(), tr("head")),
            .classes = classes,
            .threshold =
                json["threshold"].isDouble() ? std::optional(json["threshold"].toDouble()) : std::nullopt,
            .temperature = temperature,
            .framing = framingFromJson(json),
            .augmentation = augmentationFromJson(json["augment"]),
            .normalisation = normalisation,
            .labelRule = labelRuleFromJson(json["label_rule"]),
            .splits = splitsFromJson(json["splits"]),
            .familiarity = {.sample = QByteArray::fromBase64(familiar["sample"].toString().toLatin1()),
                            .width = familiar["width"].toInt(),
                            .floor = familiar["floor"].toDouble()},
            .scale = number.isObject()
                         ? std::optional(Scale{number["mean"].toDouble(), number["deviation"].toDouble()})
                         : std::nullopt,
            .normal = findsAnomalies ? std::optional(json["normal"].toString()) : std::nullopt,
            .groupPattern = json["group_regex"].toString(),
            .policy = policyFromJson(json["decision"], classes)};
}

} // namespace pupil
