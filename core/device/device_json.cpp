#include "core/device/device.h"

#include <QJsonArray>

namespace pupil {
namespace {

const char* valueKey(Family family) {
    return family == Family::Speed ? "images_per_second" : "error";
}

} // namespace

QJsonObject toJson(const Check& check) {
    return {{"name", keyOf(familyChoices, check.family)},
            {"precision", keyOf(precisionChoices, check.precision)},
            {"passed", check.isSound()},
            {"outcome", keyOf(outcomeChoices, check.outcome)},
            {valueKey(check.family), check.value},
            {"detail", check.detail}};
}

Check checkFromJson(const QJsonValue& json) {
    const Family family = valueOf(familyChoices, json["name"].toString(), tr("check"));
    return {.family = family,
            .precision = valueOf(precisionChoices, json["precision"].toString(), tr("precision")),
            .outcome = valueOf(outcomeChoices, json["outcome"].toString(), tr("outcome")),
            .value = json[valueKey(family)].toDouble(),
            .detail = json["detail"].toString()};
}

QJsonObject toJson(const Device& device) {
    QJsonArray precisions;
    for (const Precision precision : device.precisions) {
        precisions << keyOf(precisionChoices, precision);
    }
    QJsonArray libraries;
    for (const auto& [name, compiled, loaded] : device.libraries) {
        libraries << QJsonObject{{"name", name}, {"compiled", compiled}, {"loaded", loaded}};
    }
    QJsonArray checks;
    for (const Check& check : device.checks) {
        checks << toJson(check);
    }
    return {{"name", device.name},
            {"title", device.title},
            {"usable", device.isUsable()},
            {"reason", device.reason},
            {"precisions", precisions},
            {"best_precision", keyOf(precisionChoices, device.bestPrecision())},
            {"images_per_second", device.speed()},
            {"has_crashed", device.hasCrashed},
            {"libraries", libraries},
            {"checks", checks}};
}

Device deviceFromJson(const QJsonValue& json) {
    Device device{.name = json["name"].toString(),
                  .title = json["title"].toString(),
                  .reason = json["reason"].toString(),
                  .precisions = {}};
    for (const QJsonValue precision : json["precisions"].toArray()) {
        device.precisions << valueOf(precisionChoices, precision.toString(), tr("precision"));
    }
    for (const QJsonValue library : json["libraries"].toArray()) {
        device.libraries.append(
            {library["name"].toString(), library["compiled"].toString(), library["loaded"].toString()});
    }
    for (const QJsonValue check : json["checks"].toArray()) {
        device.checks << checkFromJson(check);
    }
    return device;
}

} // namespace pupil
