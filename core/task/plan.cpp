#include "core/task/plan.h"

#include <QJsonArray>

namespace pupil {

void Plan::decide(const QString& key, const QJsonValue& value, const QString& reason) {
    const QJsonValue before = toJson(settings).value(key);
    settings = withJson(settings, {{key, value}});
    if ((before.isNull() || before == "auto") && !value.isNull() && settings.heeds(key)) {
        choices.append({.setting = key, .value = value.toVariant().toString(), .reason = reason});
    }
}

QString lineOf(const PlanChoice& choice) {
    return fill("%1 %2: %3", choice.setting, choice.value, choice.reason);
}

QJsonArray toJson(const QList<PlanChoice>& choices) {
    QJsonArray json;
    for (const auto& [key, value, reason] : choices) {
        json << QJsonObject{{"setting", key}, {"value", value}, {"reason", reason}};
    }
    return json;
}

QJsonObject toJson(const Plan& plan) {
    return {{"recipe", toJson(plan.recipe)},
            {"details", plan.details},
            {"open", plan.isOpen},
            {"log_bytes", plan.logBytes},
            {"choices", toJson(plan.choices)},
            {"warnings", QJsonArray::fromStringList(plan.warnings)}};
}

Plan withJson(Plan plan, const QJsonObject& json) {
    plan.recipe = recipeFromJson(json["recipe"]);
    plan.details = json["details"].toObject();
    plan.isOpen = json["open"].toBool();
    plan.logBytes = json["log_bytes"].toInteger();
    plan.warnings = json["warnings"].toVariant().toStringList();
    for (const QJsonValue choice : json["choices"].toArray()) {
        plan.choices.append(
            {choice["setting"].toString(), choice["value"].toString(), choice["reason"].toString()});
    }
    return plan;
}

} // namespace pupil
