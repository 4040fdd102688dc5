#include "core/report/render.h"

#include "core/base/files.h"

#include <QJsonArray>

#include <inja/inja.hpp>

namespace pupil {
namespace {

inja::json injaValueOf(const QJsonValue& value) {
    inja::json result;
    if (value.isObject()) {
        result = inja::json::object();
        for (const QJsonObject object = value.toObject(); const QString& key : object.keys()) {
            result[key.toStdString()] = injaValueOf(object[key]);
        }
    } else if (value.isArray()) {
        result = inja::json::array();
        std::ranges::transform(value.toArray(), std::back_inserter(result), injaValueOf);
    } else if (value.isDouble()) {
        const bool isWhole = value.toInteger(0) == value.toInteger(1);
        result = isWhole ? inja::json(value.toInteger()) : inja::json(value.toDouble());
    } else if (value.isString()) {
        result = value.toString().toStdString();
    } else if (value.isBool()) {
        result = value.toBool();
    }
    return result;
}

/// A checkout on Windows may have changed its line ends.
std::string templateText(const QString& name) {
    return readFile(":/templates/" + name, 1 << 20).replace("\r\n", "\n").toStdString();
}

} // namespace

QString render(const QString& templateName, const QJsonObject& data) {
    inja::Environment environment;
    environment.set_html_autoescape(templateName.endsWith(u".html") || templateName.endsWith(u".svg"));
    environment.set_search_included_templates_in_files(false);
    environment.set_include_callback([&](const std::filesystem::path& /*folder*/, const std::string& name) {
        return environment.parse(templateText(QString::fromStdString(name)));
    });
    return QString::fromStdString(environment.render(templateText(templateName), injaValueOf(data)));
}

} // namespace pupil
