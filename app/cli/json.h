#pragma once

#include "core/dataset/scan.h"

#include <QJsonDocument>

#include <nlohmann/json.hpp>

namespace pupil::cli {

/// Keeps keys in the order given. QJsonObject sorts them, which would list class "10" before "2".
using Json = nlohmann::ordered_json;

[[nodiscard]] inline Json fromQt(const QJsonObject& object) {
    return Json::parse(QJsonDocument(object).toJson().toStdString());
}

/// An object from names, which are all different, to values.
[[nodiscard]] Json objectOf(const QStringList& names, const auto& values) {
    Json::object_t object;
    for (qsizetype i = 0; i < names.size(); ++i) {
        object.emplace_back(names[i].toStdString(), values[i]); // insertion by key would search them all
    }
    return object;
}

} // namespace pupil::cli

template <>
struct nlohmann::adl_serializer<QString> {
    static void to_json(pupil::cli::Json& json, const QString& text) { json = text.toStdString(); }
};

template <>
struct nlohmann::adl_serializer<pupil::Unreadable> {
    static void to_json(pupil::cli::Json& json, const pupil::Unreadable& file) {
        json = {{"path", file.path}, {"reason", file.reason}};
    }
};
