#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <optional>

namespace pupil::cli {

/// On one line. Keys are in natural order, as classes are, where Qt would put "10" before "2".
[[nodiscard]] QByteArray jsonText(const QJsonValue& value);

[[nodiscard]] QJsonValue orNull(std::optional<double> number);
[[nodiscard]] QJsonValue orNull(const QString& text); ///< Null for an empty one.

template <class Values>
[[nodiscard]] QJsonArray arrayOf(const Values& values) {
    QJsonArray array;
    for (const auto& value : values) {
        array.append(value);
    }
    return array;
}

} // namespace pupil::cli
