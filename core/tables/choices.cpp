#include "core/tables/choices.h"

#include "core/tables/row_groups.h"

#include <QRegularExpression>

namespace pupil {
namespace {

bool looksLikeRatings(const Sheet& sheet) {
    static const QRegularExpression people("^(user|customer|member|reviewer|reader|viewer|person)");
    static const QRegularExpression verdicts("(rating|score|stars?)$");
    return sheet.names.size() >= 3 && sheet.names.size() <= 5 && plainName(sheet.names[0]).contains(people) &&
           plainName(sheet.names[2]).contains(verdicts);
}

QJsonValue keyOrNull(const auto& table, const auto& value) {
    return value ? QJsonValue(keyOf(table, *value)) : QJsonValue();
}

auto valueIfGiven(const auto& table, const QJsonValue& json, const char* key) {
    return json[key].isString() ? std::optional(valueOf(table, json[key].toString(), key)) : std::nullopt;
}

QString groupColumnOf(const TableChoices& choices, const Sheet& sheet) {
    if (!choices.group.isEmpty()) {
        return sheet.names[sheet.require(choices.group)];
    }
    const bool looks = choices.autoGroups && choices.task != TaskKind::Ratings && !looksLikeRatings(sheet);
    return looks ? proposedGroupColumn(sheet, sheet.require(choices.target)) : QString();
}

} // namespace

TableChoices completed(TableChoices choices, const Sheet& sheet) {
    const auto named = [&](const QString& name, qsizetype otherwise) {
        return name.isEmpty() ? sheet.names.value(otherwise) : sheet.names[sheet.require(name)];
    };
    choices.task = choices.task.value_or(
        choices.target.isEmpty() && looksLikeRatings(sheet) ? TaskKind::Ratings : TaskKind::Table);
    const bool rates = choices.task == TaskKind::Ratings;
    // Separators at the ends of the lines leave empty columns there.
    qsizetype last = sheet.names.size() - 1;
    while (last > 0 && sheet.surveys[last].distinct == 0) {
        --last;
    }
    choices.target = named(choices.target, rates ? 2 : last);
    choices.user = rates ? named(choices.user, 0) : QString();
    choices.item = rates ? named(choices.item, 1) : QString();
    choices.group = groupColumnOf(choices, sheet);
    QMap<QString, ColumnKind> given;
    for (const auto& [name, kind] : choices.kinds.asKeyValueRange()) {
        given[named(name, 0)] = kind;
    }
    choices.kinds.clear();
    for (int column = 0; column < sheet.names.size(); ++column) {
        const QString& name = sheet.names[column];
        const bool isTarget = name == choices.target;
        if (!rates && !isTarget && name == choices.group) {
            choices.kinds[name] = given.value(name, ColumnKind::Ignore); // a new group's id tells nothing
        } else if (!rates) {
            choices.kinds[name] =
                given.value(name, (isTarget ? proposedTargetKind : proposedKind)(sheet, column));
        } else if (isTarget) {
            choices.kinds[name] = ColumnKind::Number;
        } else {
            choices.kinds[name] =
                name == choices.user || name == choices.item ? ColumnKind::Category : ColumnKind::Ignore;
        }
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
    return {{"task", keyOrNull(taskChoices, choices.task)},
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
    TableChoices choices{.task = valueIfGiven(taskChoices, json, "task"),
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
