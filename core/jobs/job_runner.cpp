#include "core/jobs/job_runner.h"

namespace pupil {

Completion completionOf(const std::function<Completion()>& work,
                        const std::function<void(const Error&)>& failed) {
    try {
        return work();
    } catch (const Cancelled&) {
        return [] {};
    } catch (const std::exception&) {
        return [failed, error = currentError()] { failed(error); };
    }
}

void BackgroundJob::deliver(std::function<void()> action) {
    // The job outlives this call: its completion, which holds it, is queued later.
    QMetaObject::invokeMethod(
        m_runner,
        [this, action = std::move(action)] {
            if (!isCancelled()) {
                action();
            }
        },
        Qt::QueuedConnection);
}

JobRunner::~JobRunner() {
    if (m_current) {
        m_current->cancel();
    }
}

void JobRunner::cancel() {
    if (m_current) {
        std::exchange(m_current, nullptr)->cancel();
        launchNext();
        Q_EMIT stateChanged();
    }
}

void JobRunner::finishEarly() {
    if (m_current) {
        m_current->finishEarly();
        Q_EMIT stateChanged();
    }
}

void JobRunner::setPaused(bool paused) {
    if (m_current) {
        m_current->setPaused(paused);
        Q_EMIT stateChanged();
    }
}

void JobRunner::launchNext() {
    if (!m_current && !m_waiting.empty()) {
        Launchable next = std::move(m_waiting.front());
        m_waiting.pop_front();
        launch(std::move(next));
    }
}

void JobRunner::launch(Launchable work) {
    if (m_current) {
        m_current->cancel();
    }
    m_current = std::make_shared<BackgroundJob>(this);
    const auto thread = m_threads.emplace(m_threads.end());
    *thread = std::jthread([this, thread, job = m_current, work = std::move(work)] {
        const Completion completion =
            completionOf([&] { return work(*job); },
                         [this](const Error& error) { Q_EMIT failed(error.message(), error.kind()); });
        QMetaObject::invokeMethod(
            this,
            [this, thread, job, completion] {
                m_threads.erase(thread);
                if (job == m_current) {
                    m_current.reset();
                    completion();
                    launchNext();
                }
                Q_EMIT stateChanged();
            },
            Qt::QueuedConnection);
    });
    Q_EMIT stateChanged();
}

} // namespace pupil
