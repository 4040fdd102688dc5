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

QHash<QString, Split> splitsFromJson(const QJsonValue& json) {
    QHash<QString, Split> splits;
    for (const auto& choice : splitChoices) {
        for (const auto& path : json[choice.key].toArray()) {
            splits[path.toString()] = choice.value;
        }
    }
    return splits;
}

Provenance provenanceFromJson(const QJsonValue& json) {
    const QJsonValue data = json["data"];
    return {.fingerprint = data["fingerprint"].toString(),
            .splitRule = {.validShare =
                              std::clamp(data["valid_share"].toDouble(SplitRule().validShare), 0.0, 1.0),
                          .seed = static_cast<quint32>(data["seed"].toInteger()),
                          .groupPattern = json["group_regex"].toString(),
                          .autoGroups = data["auto_groups"].toBool(true)},
            .paths = splitsFromJson(json["splits"])};
}

Familiarity familiarityFromJson(const QJsonValue& json) {
    const bool areImages = json["sample"].isString();
    Familiarity familiarity{
        .centres = QByteArray::fromBase64(json[areImages ? "sample" : "centres"].toString().toLatin1()),
        .width = json["width"].toInt(),
        .floor = json["floor"].toDouble()};
    familiarity.areImages = areImages && !familiarity.vectors().empty();
    return familiarity;
}

Augmentation augmentationFromJson(const QJsonValue& json) {
    Augmentation augmentation;
    for (const AugmentationKnob& knob : augmentationKnobs) {
        augmentation.*knob.strength = std::clamp(json[knob.key].toDouble(), 0.0, knob.maximum);
    }
    return augmentation;
}

} // namespace

void ModelCard::chooseThreshold(double chosen) {
    plannedThreshold = plannedThreshold ? plannedThreshold : threshold;
    threshold = chosen;
    plannedThreshold = plannedThreshold == threshold ? std::nullopt : plannedThreshold;
}

Measure ModelCard::measure() const {
    if (scale || threshold) {
        return scale ? Measure::Rmse : Measure::F1;
    }
    return isBalanced || normal ? Measure::BalancedAccuracy : Measure::Accuracy;
}

std::vector<float> ModelCard::tempered(std::span<const float> logits) const {
    std::vector<float> result(logits.size());
    std::ranges::transform(logits, result.begin(),
                           [this](float logit) { return static_cast<float>(logit / temperature); });
    return result;
}

QJsonObject toMetadata(const ModelCard& card) {
    const SplitRule& rule = card.provenance.splitRule;
    const Familiarity familiar =
        card.familiarity.areImages ? familiarityOf(card.familiarity.vectors()) : card.familiarity;
    QJsonObject json{{"model", card.backbone},
                     {"head", keyOf(headChoices, card.head)},
                     {"classes", QJsonArray::fromStringList(card.classes)},
                     {"normal", card.normal ? *card.normal : QJsonValue()},
                     {"group_regex", rule.groupPattern},
                     {"data", QJsonObject{{"fingerprint", card.provenance.fingerprint},
                                          {"seed", qint64{rule.seed}},
                                          {"valid_share", rule.validShare},
                                          {"auto_groups", rule.autoGroups}}},
                     {"balanced", card.isBalanced},
                     {"planned_threshold", card.plannedThreshold ? *card.plannedThreshold : QJsonValue()},
                     {"decision", toJson(card.policy, card.classes)},
                     {"mean", toArray(card.normalisation.mean)},
                     {"std", toArray(card.normalisation.deviation)},
                     {"threshold", card.threshold ? *card.threshold : QJsonValue()},
                     {"label_rule", toJson(card.labelRule)},

                     {"temperature", card.temperature},
                     {"augment", toJson(card.augmentation)},
                     {"familiar", QJsonObject{{"centres", QString::fromLatin1(familiar.centres.toBase64())},
                                              {"width", familiar.width},
                                              {"floor", familiar.floor}}},
                     {"number", card.scale ? QJsonObject{{"mean", card.scale->centre},
                                                         {"deviation", card.scale->deviation}}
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

    if (temperature < 1 / temperatureLimit || temperature > temperatureLimit ||
        QSet(classes.begin(), classes.end()).size() < classes.size() ||
        (number.isObject() ? classes.size() != 1 || number["deviation"].toDouble() <= 0
                           : classes.size() < 2) ||
        classes.size() > classLimit || !isFramed || (findsAnomalies && classes != anomalyClasses()) ||
        std::ranges::min(normalisation.deviation) <= 0) {
        throw damagedDescription();
    }

    Framing framing = framingFromJson(json);
    framing.exposure.isLiteral = framing.exposure.isLiteral || description.version < 7;
    return {.backbone = json["model"].toString(),
            .head = valueOf(headChoices, json["head"].toString(), tr("head")),
            .classes = classes,
            .threshold =
                json["threshold"].isDouble() ? std::optional(json["threshold"].toDouble()) : std::nullopt,
            .temperature = temperature,
            .framing = framing,
            .augmentation = augmentationFromJson(json["augment"]),
            .normalisation = normalisation,
            .labelRule = labelRuleFromJson(json["label_rule"]),
            .provenance = provenanceFromJson(json),
            .familiarity = familiarityFromJson(json["familiar"]),
            .scale = number.isObject()
                         ? std::optional(Scale{number["mean"].toDouble(), number["deviation"].toDouble()})
                         : std::nullopt,
            .normal = findsAnomalies ? std::optional(json["normal"].toString()) : std::nullopt,
            .policy = policyFromJson(json["decision"], classes),
            .isBalanced = json["balanced"].toBool(),
            .plannedThreshold = json["planned_threshold"].isDouble()
                                    ? std::optional(json["planned_threshold"].toDouble())
                                    : std::nullopt};
}

} // namespace pupil
