#pragma once

#include "core/base/error.h"
#include "core/jobs/job.h"

#include <QObject>

#include <list>
#include <memory>
#include <thread>

namespace pupil {

/// A job that runs on a thread of its own, and can hand partial results to its runner's thread.
class BackgroundJob : public Job {
public:
    explicit BackgroundJob(QObject* runner) : m_runner(runner) {}
    /// Calls `action` on the runner's thread, unless the job has been cancelled by then.
    void deliver(std::function<void()> action);

private:
    QObject* m_runner;
};

/// Runs one job at a time for its owner. A new job cancels the one before, whose results never arrive.
class JobRunner : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;
    ~JobRunner() override; ///< Cancels, and waits for the threads.

    /// Calls `work(BackgroundJob&)` on a new thread, then `done(result)` on this one.
    template <class Work, class Done>
    void start(Work work, Done done) {
        launch([work = std::move(work), done = std::move(done)](BackgroundJob& job) -> Completion {
            return [done, result = work(job)] { done(result); };
        });
    }

    // These do nothing when idle.
    void cancel();
    void finishEarly();
    void setPaused(bool paused);

    [[nodiscard]] const Job* job() const { return m_current.get(); } ///< Null when idle.
    [[nodiscard]] bool isRunning() const { return m_current != nullptr; }
    [[nodiscard]] bool isPaused() const { return m_current && m_current->isPaused(); }

Q_SIGNALS:
    void stateChanged();
    void failed(const QString& message);

private:
    using Completion = std::function<void()>;
    void launch(std::function<Completion(BackgroundJob&)> work);

    std::shared_ptr<BackgroundJob> m_current;
    std::list<std::thread> m_threads;
};

} // namespace pupil
