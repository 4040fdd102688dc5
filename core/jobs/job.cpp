#include "core/jobs/job.h"

namespace pupil {

void Job::cancel() {
    m_cancelled = true;
    setPaused(false);
}

void Job::finishEarly() {
    m_finishingEarly = true;
    setPaused(false);
}

void Job::setPaused(bool paused) {
    const std::scoped_lock lock(m_mutex);
    m_paused = paused && !m_cancelled && !m_finishingEarly;
    m_resumed.notify_all();
}

bool Job::isPaused() const {
    const std::scoped_lock lock(m_mutex);
    return m_paused;
}

Progress Job::progress() const {
    const std::scoped_lock lock(m_mutex);
    return m_progress;
}

void Job::yield() {
    std::unique_lock lock(m_mutex);
    if (m_paused) {
        const auto pausedAt = Clock::now();
        m_resumed.wait(lock, [this] { return !m_paused; });
        m_start += Clock::now() - pausedAt;
    }
    if (m_cancelled) {
        throw Cancelled{};
    }
}

void Job::note(const Progress& progress) {
    {
        const std::scoped_lock lock(m_mutex);
        m_progress = progress;
    }
    if (m_observer) {
        m_observer(progress);
    }
    if (m_cancelled) {
        throw Cancelled{};
    }
}

void Job::report(const QString& stage, qint64 done, qint64 total) {
    note({.stage = stage, .done = done, .total = total});
    yield();
}

double Job::seconds() const {
    const std::scoped_lock lock(m_mutex);
    return std::chrono::duration<double>(Clock::now() - m_start).count();
}

} // namespace pupil
