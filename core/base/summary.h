#pragma once

#include <QJsonObject>
#include <QStringList>

namespace pupil {

/// A result, for programs and for people.
struct Summary {
    QJsonObject json;
    QStringList lines;
    QStringList warnings;
};

/// Whether what is written for others names images, weights, folders and groups. They may be patients' names.
enum class FileNames { Hidden, Shown };

} // namespace pupil
