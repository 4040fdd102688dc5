#include "core/tabular/choices.h"

namespace pupil {
namespace {

QJsonValue keyOrNull(const auto& table, const auto& value) {
    return value ? QJsonValue(keyOf(table, *value)) : QJsonValue();
}

auto valueIfGiven(const auto& table, const QJsonValue& json, const char* key) {
    return json[key].isString() ? std::optional(valueOf(table, json[key].toString(), key)) : std::nullopt;
}

} // namespace

QString columnNamed(const Sheet& sheet, const QString& name, qsizetype otherwise) {
    return sheet.names.value(name.isEmpty() ? otherwise : sheet.require(name));
}

TableChoices withNamesOf(const Sheet& sheet, TableChoices choices) {
    choices.group = columnNamed(sheet, choices.group, -1);
    for (const auto& [name, kind] : std::exchange(choices.kinds, {}).asKeyValueRange()) {
        choices.kinds[columnNamed(sheet, name, 0)] = kind;
    }
    return choices;
}

QJsonObject toJson(const Notation& notation) {
    return {{"decimal", keyOrNull(decimalMarkChoices, notation.mark)},
            {"date_order", keyOrNull(dateOrderChoices, notation.order)}};
}

Notation notationFromJson(const QJsonValue& json) {
    return {.mark = valueIfGiven(decimalMarkChoices, json, "decimal"),
            .order = valueIfGiven(dateOrderChoices, json, "date_order")};
}

QJsonObject toJson(const TableChoices& choices) {
    QJsonObject kinds;
    for (const auto& [name, kind] : choices.kinds.asKeyValueRange()) {
        kinds[name] = keyOf(columnKindChoices, kind);
    }
    return {{"task", choices.task.isEmpty() ? QJsonValue() : QJsonValue(choices.task)},
            {"target", choices.target},
            {"user", choices.user},
            {"item", choices.item},
            {"kinds", kinds},
            {"notation", toJson(choices.notation)},
            {"valid_share", choices.validShare},
            {"seed", qint64{choices.seed}},
            {"item_names", choices.titles},
            {"group_column", choices.group},
            {"auto_groups", choices.autoGroups},
            {"na_is_class", choices.naIsClass ? QJsonValue(*choices.naIsClass) : QJsonValue()},
            {"keep_totals", choices.keepsTotals}};
}

TableChoices choicesFromJson(const QJsonValue& json) {
    TableChoices choices{.task = json["task"].toString(),
                         .target = json["target"].toString(),
                         .user = json["user"].toString(),
                         .item = json["item"].toString(),
                         .notation = notationFromJson(json["notation"]),
                         .validShare = json["valid_share"].toDouble(TableChoices().validShare),
                         .seed = static_cast<quint32>(json["seed"].toInteger()),
                         .titles = json["item_names"].toString(),
                         .group = json["group_column"].toString(),
                         .autoGroups = json["auto_groups"].toBool(true),
                         .naIsClass = json["na_is_class"].isNull()
                                          ? std::nullopt
                                          : std::optional(json["na_is_class"].toBool()),
                         .keepsTotals = json["keep_totals"].toBool(true)};
    const QJsonObject kinds = json["kinds"].toObject();
    for (auto entry = kinds.begin(); entry != kinds.end(); ++entry) {
        choices.kinds[entry.key()] = valueOf(columnKindChoices, entry->toString(), tr("kind of column"));
    }
    return choices;
}

TableChoices pastChoicesFromJson(const QJsonValue& json) {
    TableChoices choices = choicesFromJson(json);
    choices.autoGroups = json["auto_groups"].toBool(false);
    return choices;
}

} // namespace pupil
