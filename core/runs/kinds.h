#pragma once

#include "core/runs/subject.h"

namespace pupil {

/// How a task's parts are made where only its kind is known. Each file in subjects/ has one.
struct Kind {
    SubjectPointer (*read)(const QString& runPath, Job& job);
    std::unique_ptr<NetworkTask> (*join)(const Invitation& invitation, Job& job);
    Model (*open)(const QByteArray& fileBytes, const QString& device);
};

[[nodiscard]] Error foreignModel(); ///< For one that lies in a run's folder, and is not that run's.

[[nodiscard]] Kind pictureKind();
[[nodiscard]] Kind anomalyKind();
[[nodiscard]] Kind tableKind();
[[nodiscard]] Kind generationKind();

} // namespace pupil
