#include "core/training/setting.h"

#include <cmath>

namespace pupil {

Setting Setting::with(Flag other) const {
    Setting copy = *this;
    copy.flag = other;
    return copy;
}

void requireWithin(const QString& setting, std::optional<double> value, double low, double high) {
    const auto exact = [](double number) { return QString::number(number, 'g', 10); };
    if (value && (std::isnan(*value) || *value < low || *value > high)) {
        throw Error(fill(tr("The %1 cannot be %2."), setting, exact(*value)),
                    fill(tr("Choose from %1 to %2."), exact(low), exact(high)));
    }
}

void requireType(bool isRight, const QString& key, const QString& wanted) {
    if (!isRight) {
        throw Error(fill(tr("The setting \"%1\" has the wrong kind of value."), key),
                    fill(tr("Give %1."), wanted));
    }
}

void PlainForm::read(const QString& key, const QJsonValue& json, QString& value) {
    requireType(json.isString(), key, tr("text in quotes"));
    value = json.toString();
}

void PlainForm::read(const QString& key, const QJsonValue& json, bool& value) {
    requireType(json.isBool(), key, tr("true or false"));
    value = json.toBool();
}

void PlainForm::read(const QString& key, const QJsonValue& json, double& value) const {
    requireType(json.isDouble(), key, tr("a number"));
    requireWithin(tr(noun), json.toDouble(), low, high);
    value = json.toDouble();
}

} // namespace pupil
