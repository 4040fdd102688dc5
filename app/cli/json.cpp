#include "app/cli/json.h"

#include "core/base/text.h"

#include <QJsonDocument>

namespace pupil::cli {

QByteArray jsonText(const QJsonValue& value) {
    QByteArrayList parts;
    if (value.isArray()) {
        for (const QJsonArray array = value.toArray(); const QJsonValue entry : array) {
            parts << jsonText(entry);
        }
        return '[' + parts.join(',') + ']';
    }
    if (!value.isObject()) {
        return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
    }
    const QJsonObject object = value.toObject();
    QStringList keys = object.keys();
    std::ranges::stable_sort(keys, naturalLess);
    for (const QString& key : std::as_const(keys)) {
        parts << jsonText(key) + ':' + jsonText(object[key]);
    }
    return '{' + parts.join(',') + '}';
}

QJsonValue orNull(std::optional<double> number) {
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonValue orNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

} // namespace pupil::cli
