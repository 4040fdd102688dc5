#include "core/tasks/tables/table_card.h"

#include "core/base/json_lists.h"
#include "core/dataset/readiness.h"
#include "core/models/row_networks.h"
#include "core/tasks/model_file.h"

namespace pupil {
namespace {

constexpr int binLimit = 32;

bool fitsRatings(const TableCard& card) {
    const QList<Feature>& sides = card.encoder.features;
    if (sides.size() != 2 || card.encoder.numberCount() > 0 || !card.target.isNumber()) {
        return false;
    }
    const auto isItem = [&](int item) { return item >= 0 && item < sides[1].categories.size(); };
    return card.factors >= 1 && card.factors <= factorLimit &&

           std::ranges::all_of(card.rated,
                               [&](const QList<int>& items) { return std::ranges::all_of(items, isItem); });
}

} // namespace

TableCard cardFor(const TableData& data, const TrainingConfig& config) {
    // A bin needs some dozens of rows, and many numbers share a first layer of bounded size.
    const int bins =
        std::min(static_cast<int>(data.training.size()) / 40, 2048 / std::max(1, data.encoder.numberCount()));
    TableCard card{.task = data.task(),
                   .encoder = data.encoder,
                   .target = data.target,
                   .choices = data.choices,
                   .notation = data.notation,
                   .separator = data.sheet->separator,
                   .fingerprint = data.fingerprint,
                   .bins = std::clamp(bins, 1, binLimit),
                   .filter = config.filter,
                   .factors = config.factors,
                   .titles = data.titles,
                   .isBalanced = config.balance};
    card.choices.titles.clear();
    return card;
}

std::shared_ptr<RowNetwork> networkFor(const TableCard& card) {
    const QList<Feature>& features = card.encoder.features;
    if (card.task == TaskKind::Ratings) {
        return ratingsNetwork(card.filter, card.factors, features[0].counts, features[1].counts);
    }
    TableShape shape{.numbers = card.encoder.numberCount(),
                     .bins = card.bins,
                     .outputs = std::max<qsizetype>(1, card.target.classes.size())};
    for (const Feature& feature : features.first(card.encoder.categoryCount())) {
        shape.categories.push_back(feature.categories.size());
    }
    return tableNetwork(shape);
}

QJsonObject toMetadata(const TableCard& card) {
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
    if (card.task == TaskKind::Ratings) {
        json["filter"] = keyOf(filterChoices, card.filter);
        json["factors"] = card.factors;
        json["titles"] = toJsonArray(card.titles);
    }
    return metadataFor(card.task, json);
}

TableCard tableCardFromMetadata(const QJsonObject& metadata) {
    const ModelDescription description = descriptionIn(metadata);
    if (description.task != TaskKind::Ratings) {
        requireModelFor(TaskKind::Table, description.task);
    }
    const QJsonValue json = description.json;
    const std::optional<Encoder> encoder = encoderFromJson(json);
    if (!encoder) {
        throw damagedDescription();
    }
    const QJsonValue number = json["number"];
    TableCard card{.task = description.task,
                   .encoder = *encoder,
                   .target = {.classes = listFromJson<QString>(json["classes"]),
                              .scale = {number["mean"].toDouble(), number["deviation"].toDouble()},
                              .range = listFromJson<double>(number["range"])},
                   .choices = pastChoicesFromJson(json["choices"]),
                   .notation = notationFromJson(json["notation"]),
                   .separator = json["separator"].toString().toStdString().c_str()[0],
                   .fingerprint = json["fingerprint"].toString(),
                   .bins = json["bins"].toInt(),
                   .filter = valueOf(filterChoices, json["filter"].toString("dot"), tr("filter")),
                   .factors = json["factors"].toInt(1),
                   .titles = listFromJson<QString>(json["titles"]),
                   .isBalanced = json["balanced"].toBool()};
    for (const QJsonValue items : json["rated"].toArray()) {
        card.rated << listFromJson<int>(items);
    }
    if (card.bins < 1 || card.bins > binLimit || card.target.classes.size() > classLimit ||
        card.target.scale.deviation <= 0 || (card.task == TaskKind::Ratings && !fitsRatings(card))) {
        throw damagedDescription();
    }
    return card;
}

} // namespace pupil
