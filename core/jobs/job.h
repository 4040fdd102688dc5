#pragma once

#include <QString>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace pupil {

class ProcessGroup;

struct Progress {
    QString stage;
    qint64 done = 0;
    qint64 total = 0; ///< 0 while unknown.
};

/// Unwinds a cancelled job. Not a std::exception, so that nothing mistakes it for a failure.
struct Cancelled {};

/// What long work and its owner share. Any thread may call any member.
class Job {
public:
    using Observer = std::function<void(const Progress&)>;
    explicit Job(Observer observer = {}) : m_observer(std::move(observer)) {}

    void cancel();      ///< End with no result.
    void finishEarly(); ///< End soon, with the result so far.
    void setPaused(bool paused);
    [[nodiscard]] bool isPaused() const;
    [[nodiscard]] bool isCancelled() const { return m_cancelled; }
    [[nodiscard]] bool isFinishingEarly() const { return m_finishingEarly; }
    [[nodiscard]] Progress progress() const;

    /// Waits while paused, and throws Cancelled once cancelled.
    void yield();
    /// Records how far the work is, and throws Cancelled once cancelled. For work that must not stand still.
    void note(const Progress& progress);
    /// Records how far the work is, then yields.
    void report(const QString& stage, qint64 done = 0, qint64 total = 0);
    /// Since the job began, without its pauses.
    [[nodiscard]] double seconds() const;

    ProcessGroup* processGroup =
        nullptr; ///< The processes that share the work, if it is not this one's alone.

private:
    using Clock = std::chrono::steady_clock;

    Observer m_observer;
    mutable std::mutex m_mutex;
    std::condition_variable m_resumed;
    Progress m_progress;
    Clock::time_point m_start = Clock::now();
    bool m_paused = false;
    std::atomic<bool> m_cancelled = false;
    std::atomic<bool> m_finishingEarly = false;
};

} // namespace pupil
