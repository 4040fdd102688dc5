#pragma once

#include <QJsonObject>

namespace pupil {

/// Fills in a file of resources/templates, which are written for inja. In one whose name ends in .html or
/// .svg, and in those that it includes, every text is escaped. An empty text counts as true there, and null
/// as false.
[[nodiscard]] QString render(const QString& templateName, const QJsonObject& data);

} // namespace pupil
