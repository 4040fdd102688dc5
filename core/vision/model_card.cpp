#include "core/vision/model_card.h"

#include "core/base/json_lists.h"
#include "core/dataset/readiness.h"
#include "core/task/model_file.h"
#include "core/task/predictor.h"
#include "core/task/registry.h"
#include "core/vision/vision_task.h"

namespace pupil {
namespace {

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

bool fitsEnsemble(const ModelCard& card) {
    const auto fits = [&](const Member& member) {
        return (card.framing.height == 0 || std::ranges::max(member.views) < view_bit::transposed) &&
               std::min(card.framing.size, card.framing.rows()) >= backboneNamed(member.backbone).leastSize;
    };
    return card.head == Head::Plain && card.architecture().reading == Reading::Whole &&
           std::ranges::all_of(card.ensemble, fits);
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

} // namespace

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

QJsonObject toJson(const Provenance& provenance) {
    const SplitRule& rule = provenance.splitRule;
    return {{"group_regex", rule.groupPattern},
            {"data", QJsonObject{{"fingerprint", provenance.fingerprint},
                                 {"seed", qint64{rule.seed}},
                                 {"valid_share", rule.validShare},
                                 {"auto_groups", rule.autoGroups}}}};
}

void ModelCard::chooseThreshold(double chosen) {
    plannedThreshold = plannedThreshold ? plannedThreshold : threshold;
    threshold = chosen;
    plannedThreshold = plannedThreshold == threshold ? std::nullopt : plannedThreshold;
}

const VisionTask& ModelCard::definition() const {
    const TaskDefinition& named = taskNamed(task);
    const auto* own = dynamic_cast<const VisionTask*>(&named);
    return own != nullptr ? *own : throw wrongModel(named, tasksOfType<VisionTask>().first()->title());
}

QString ModelCard::networkTitle() const {
    return ensemble.isEmpty() ? QString(backboneNamed(backbone).title) : titleOf(ensemble);
}

double ModelCard::guessingLoss() const {
    return scale ? 1 : std::log(threshold ? 2 : classes.size());
}

Measure ModelCard::measure() const {
    return definition().measureOf(*this);
}

Architecture ModelCard::architecture() const {
    return {.backbone = backbone,
            .head = head,
            .outputs = static_cast<int>(classes.size()),
            .reading = definition().readingOf(framing.tile > 0),
            .passes = framing.exposure.passes(),
            .ensemble = ensemble};
}

std::vector<float> ModelCard::tempered(std::span<const float> logits) const {
    std::vector<float> result(logits.size());
    std::ranges::transform(logits, result.begin(),
                           [this](float logit) { return static_cast<float>(logit / temperature); });
    if (limitShift != 0) {
        result.at(definition().soughtClass().value_or(0)) -= static_cast<float>(limitShift / temperature);
    }
    return result;
}

QJsonObject toMetadata(const ModelCard& card) {
    const Familiarity familiar =
        card.familiarity.areImages ? familiarityOf(card.familiarity.vectors()) : card.familiarity;
    QJsonObject json{{"model", card.backbone},
                     {"head", keyOf(headChoices, card.head)},
                     {"classes", QJsonArray::fromStringList(card.classes)},
                     {"balanced", card.isBalanced},
                     {"ensemble", toJson(card.ensemble)},
                     {"planned_threshold", card.plannedThreshold ? *card.plannedThreshold : QJsonValue()},
                     {"decision", toJson(card.policy, card.classes)},
                     {"mean", toJsonArray(card.normalisation.mean)},
                     {"std", toJsonArray(card.normalisation.deviation)},
                     {"threshold", card.threshold ? *card.threshold : QJsonValue()},
                     {"label_rule", toJson(card.labelRule)},

                     {"temperature", card.temperature},
                     {"limit_shift", card.limitShift},
                     {"augment", toJson(card.augmentation)},
                     {"familiar", QJsonObject{{"centres", QString::fromLatin1(familiar.centres.toBase64())},
                                              {"width", familiar.width},
                                              {"floor", familiar.floor}}},
                     {"number", card.scale ? QJsonObject{{"mean", card.scale->centre},
                                                         {"deviation", card.scale->deviation}}
                                           : QJsonValue()}};
    for (const QJsonObject& part : {toJson(card.provenance), toJson(card.framing), card.details}) {
        for (const QString& key : part.keys()) {
            json[key] = part[key];
        }
    }
    return metadataFor(card.task, json);
}

ModelCard cardFromMetadata(const QJsonObject& metadata) {
    const ModelDescription description = descriptionIn(metadata);
    const ModelCard named{.task = description.task};
    const VisionTask& task = named.definition();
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
        classes.size() > classLimit || !isFramed || std::ranges::min(normalisation.deviation) <= 0) {
        throw damagedDescription();
    }

    Framing framing = framingFromJson(json);
    framing.exposure.isLiteral = framing.exposure.isLiteral || description.version < 7;
    ModelCard card{
        .task = task.key(),
        .backbone = json["model"].toString(),
        .head = valueOf(headChoices, json["head"].toString(), tr("head")),
        .classes = classes,
        .threshold =
            json["threshold"].isDouble() ? std::optional(json["threshold"].toDouble()) : std::nullopt,
        .temperature = temperature,
        .limitShift = task.soughtClass()
                          ? std::clamp(json["limit_shift"].toDouble(), -limitShiftLimit, limitShiftLimit)
                          : 0,
        .framing = framing,
        .augmentation = augmentationFromJson(json["augment"]),
        .normalisation = normalisation,
        .labelRule = labelRuleFromJson(json["label_rule"]),
        .provenance = provenanceFromJson(json),
        .familiarity = familiarityFromJson(json["familiar"]),
        .scale = number.isObject()
                     ? std::optional(Scale{number["mean"].toDouble(), number["deviation"].toDouble()})
                     : std::nullopt,
        .policy = policyFromJson(json["decision"], classes),
        .isBalanced = json["balanced"].toBool(),
        .plannedThreshold = json["planned_threshold"].isDouble()
                                ? std::optional(json["planned_threshold"].toDouble())
                                : std::nullopt};
    card.ensemble = ensembleFromJson(json["ensemble"]);
    if (!card.ensemble.isEmpty() && !fitsEnsemble(card)) {
        throw damagedDescription();
    }
    task.readDetails(card, json);
    return card;
}

} // namespace pupil
