#pragma once

#include "core/nn/safetensors.h"
#include "core/training/learner.h"

namespace pupil {

/// All that an interrupted run needs to go on as if nothing had happened. Its file also opens as a model.
struct Checkpoint {
    Position position;
    QList<EpochEvent> epochs;
    qint64 logBytes = 0;
    double seconds = 0;
    TensorMap task;
    TensorMap best; ///< The weights of the best epoch, unless they are the task's own or are not wanted.
};

void writeCheckpoint(const QString& path, const Checkpoint& checkpoint, const QJsonObject& metadata);
[[nodiscard]] Checkpoint readCheckpoint(const QString& path);

} // namespace pupil
