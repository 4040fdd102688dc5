#pragma once

#include <QLockFile>

#include <thread>

namespace pupil {

/// Keeps other processes out of a run's folder. The end of its process frees it. Another machine cannot see
/// that, and takes the lock to be free once it has not been renewed for five minutes.
class RunLock {
public:
    /// Throws an Error if the run is being trained, or its folder cannot be written to.
    explicit RunLock(const QString& runPath);
    [[nodiscard]] static bool isHeld(const QString& runPath);

private:
    QLockFile m_lock;
    std::jthread m_renewer;
};

} // namespace pupil
