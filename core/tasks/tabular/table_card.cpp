#include "core/tasks/tabular/table_card.h"

#include "core/base/json_lists.h"
#include "core/dataset/readiness.h"
#include "core/task/model_file.h"

namespace pupil {
namespace {

constexpr int binLimit = 32;

} // namespace

Measure measureOf(const Target& target, bool isBalanced) {
    const Measure ofClasses = isBalanced ? measures::balancedAccuracy : measures::accuracy;
    return target.isNumber() ? measures::rmse : ofClasses;
}

TableCard cardFor(const TableData& data, bool isBalanced) {
    // A bin needs some dozens of rows, and many numbers share a first layer of bounded size.
    const int bins =
        std::min(static_cast<int>(data.training.size()) / 40, 2048 / std::max(1, data.encoder.numberCount()));
    TableCard card{.encoder = data.encoder,
                   .target = data.target,
                   .choices = data.choices,
                   .notation = data.notation,
                   .separator = data.sheet->separator,
                   .fingerprint = data.fingerprint,
                   .bins = std::clamp(bins, 1, binLimit),
                   .isBalanced = isBalanced};
    card.choices.titles.clear();
    return card;
}

QJsonObject toJson(const TableCard& card) {
    QJsonObject json = toJson(card.encoder);
    json["classes"] = toJsonArray(card.target.classes);
    json["number"] = QJsonObject{{"mean", card.target.scale.centre},
                                 {"deviation", card.target.scale.deviation},
                                 {"range", toJsonArray(card.target.range)}};
    json["choices"] = toJson(card.choices);
    json["notation"] = toJson(card.notation);
    json["separator"] = QString(QLatin1Char(card.separator));
    json["fingerprint"] = card.fingerprint;
    json["bins"] = card.bins;
    json["balanced"] = card.isBalanced;
    return json;
}

TableCard tableCardFromJson(const QJsonValue& json) {
    const std::optional<Encoder> encoder = encoderFromJson(json);
    if (!encoder) {
        throw damagedDescription();
    }
    const QJsonValue number = json["number"];
    TableCard card{.encoder = *encoder,
                   .target = {.classes = listFromJson<QString>(json["classes"]),
                              .scale = {number["mean"].toDouble(), number["deviation"].toDouble()},
                              .range = listFromJson<double>(number["range"])},
                   .choices = pastChoicesFromJson(json["choices"]),
                   .notation = notationFromJson(json["notation"]),
                   .separator = json["separator"].toString().toStdString().c_str()[0],
                   .fingerprint = json["fingerprint"].toString(),
                   .bins = json["bins"].toInt(),
                   .isBalanced = json["balanced"].toBool()};
    if (card.bins < 1 || card.bins > binLimit || card.target.classes.size() > classLimit ||
        card.target.scale.deviation <= 0) {
        throw damagedDescription();
    }
    return card;
}

} // namespace pupil
