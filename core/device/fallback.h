#pragma once

#include <QList>
#include <QString>

namespace pupil {

/// An operator that ran on the CPU because its device lacks it.
struct Fallback {
    QString name;
    qint64 calls = 0;
    double seconds = 0; ///< With the copies there and back.
};

[[nodiscard]] QList<Fallback> fallbacksSoFar(); ///< On this thread, the costliest first.
void forgetFallbacks();

} // namespace pupil
