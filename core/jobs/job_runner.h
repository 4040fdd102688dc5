#pragma once

#include "core/base/error.h"
#include "core/jobs/job.h"

#include <QObject>

#include <list>
#include <memory>
#include <thread>

namespace pupil {

using Completion = std::function<void()>; ///< What is left of a job for its owner's thread to do.

/// Work whose completion gives its result to `done`.
template <class Work, class Done>
[[nodiscard]] auto withCompletion(Work work, Done done) {
    return [work = std::move(work), done = std::move(done)](auto& job) -> Completion {
        return [done, result = work(job)] { done(result); };
    };
}

/// Runs `work`, and returns its completion: one that does nothing if it was cancelled, and after an error one
/// that calls `failed` with it.
[[nodiscard]] Completion completionOf(const std::function<Completion()>& work,
                                      const std::function<void(const Error&)>& failed);

/// A job that runs on a thread of its own, and can hand partial results to its runner's thread.
class BackgroundJob : public Job {
public:
    explicit BackgroundJob(QObject* runner) : m_runner(runner) {}
    /// Calls `action` on the runner's thread, unless the job has been cancelled by then.
    void deliver(std::function<void()> action);

private:
    QObject* m_runner;
};

/// Runs one job at a time for its owner. A job that is started cancels the one before, whose results never
/// arrive; one that is enqueued waits for it.
class JobRunner : public QObject {
    Q_OBJECT
public:
    using QObject::QObject;
    ~JobRunner() override; ///< Cancels, drops the jobs that wait, and waits for the threads.

    /// Calls `work(BackgroundJob&)` on a new thread, then `done(result)` on this one.
    template <class Work, class Done>
    void start(Work work, Done done) {
        launch(withCompletion(std::move(work), std::move(done)));
    }
    /// The same, once the jobs before it have ended. For work that a later job does not supersede.
    template <class Work, class Done>
    void enqueue(Work work, Done done) {
        m_waiting.push_back(withCompletion(std::move(work), std::move(done)));
        launchNext();
    }

    // These are for the job under way, and do nothing when idle.
    void cancel();
    void finishEarly();
    void setPaused(bool paused);

    [[nodiscard]] const Job* job() const { return m_current.get(); } ///< Null when idle.
    [[nodiscard]] bool isRunning() const { return m_current != nullptr; }
    [[nodiscard]] bool isPaused() const { return m_current && m_current->isPaused(); }

Q_SIGNALS:
    void stateChanged();
    void failed(const QString& message, pupil::Error::Kind kind);

private:
    using Launchable = std::function<Completion(BackgroundJob&)>;

    void launch(Launchable work);
    void launchNext();

    std::shared_ptr<BackgroundJob> m_current;
    std::list<Launchable> m_waiting;
    std::list<std::jthread> m_threads; ///< Last, so that they are joined first.
};

} // namespace pupil
