#pragma once

#include "core/dataset/dataset.h"

#include <QJsonArray>

namespace pupil {

[[nodiscard]] inline QStringList linesOf(const QList<Unreadable>& files) {
    QStringList lines;
    for (const Unreadable& file : files) {
        lines << fill(tr("Unreadable: %1: %2"), file.path, file.reason);
    }
    return lines;
}

[[nodiscard]] inline QJsonArray jsonOf(const QList<Unreadable>& files) {
    QJsonArray json;
    for (const Unreadable& file : files) {
        json << QJsonObject{{"path", file.path}, {"reason", file.reason}};
    }
    return json;
}

} // namespace pupil
