#pragma once

#include <QLockFile>

#include <chrono>
#include <thread>

namespace pupil {

/// Keeps other processes out, also those of other machines that share or sync the folder. The end of its
/// process frees it. Another machine cannot see that, and takes the lock to be free once it has not been
/// renewed for five minutes.
class FileLock {
public:
    enum class State { Held, HeldOnThisMachine, HeldOnAnotherMachine, Unwritable };

    FileLock(const QString& path, std::chrono::milliseconds patience,
             std::chrono::milliseconds renewal = std::chrono::seconds(30));

    [[nodiscard]] State state() const { return m_state; } ///< As it was found when this lock was made.
    [[nodiscard]] bool isRefused() const { return m_state != State::Held && m_state != State::Unwritable; }
    /// Another holds it now, as can happen while this machine sleeps.
    [[nodiscard]] bool isTakenOver() const;

private:
    void renew() const;

    QLockFile m_lock;
    State m_state = State::Held;
    QByteArray m_holder; ///< What this process wrote into the file.
    std::jthread m_renewer;
};

} // namespace pupil
