#pragma once

// What all model files have in their metadata: the format's version, and a description as JSON.

#include "core/base/error.h"

#include <QJsonObject>

namespace pupil {

inline constexpr int modelFormatVersion = 8;

[[nodiscard]] QJsonObject metadataFor(const QString& task, QJsonObject description);

struct ModelDescription {
    QString task; ///< Its key.
    QJsonValue json;
    int version = modelFormatVersion;
};

/// Throws an Error for a file that is not Pupil's, is from a newer Pupil or is damaged.
[[nodiscard]] ModelDescription descriptionIn(const QJsonObject& metadata);
[[nodiscard]] Error damagedDescription();

} // namespace pupil
