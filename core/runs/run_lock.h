#pragma once

#include "core/base/file_lock.h"

namespace pupil {

/// Keeps other processes out of a run's folder.
class RunLock {
public:
    /// Throws an Error if the run is being trained, or its folder cannot be written to.
    explicit RunLock(const QString& runPath);
    [[nodiscard]] static bool isHeld(const QString& runPath);

private:
    FileLock m_lock;
};

} // namespace pupil
