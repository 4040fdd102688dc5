#pragma once

// What all model files have in their metadata: the format's version, and a description as JSON.

#include "core/base/task_kind.h"

#include <QJsonObject>

namespace pupil {

inline constexpr int modelFormatVersion = 7;

[[nodiscard]] QJsonObject metadataFor(TaskKind task, QJsonObject description);

struct ModelDescription {
    TaskKind task;
    QJsonValue json;
    int version = modelFormatVersion;
};

void requireModelFor(TaskKind wanted, TaskKind task); ///< Throws an Error if they differ.

/// Throws an Error for a file that is not Pupil's, is from a newer Pupil or is damaged.
[[nodiscard]] ModelDescription descriptionIn(const QJsonObject& metadata);
[[nodiscard]] Error damagedDescription();

} // namespace pupil
