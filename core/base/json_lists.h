#pragma once

#include <QJsonArray>

namespace pupil {

[[nodiscard]] QJsonArray toJsonArray(const auto& values) {
    QJsonArray array;
    for (const auto& value : values) {
        array.append(value);
    }
    return array;
}

template <class Value>
[[nodiscard]] QList<Value> listFromJson(const QJsonValue& json) {
    QList<Value> values;
    for (const QJsonValue entry : json.toArray()) {
        values << entry.toVariant().value<Value>();
    }
    return values;
}

} // namespace pupil
