#pragma once

#include "core/jobs/job_runner.h"

#include <QThreadPool>

namespace pupil {

/// Runs every job that it is given, one after the other, always on the same thread of its own.
class JobQueue : public QObject {
    Q_OBJECT
public:
    JobQueue();

    /// Calls `work(Job&)` on the queue's thread, then on this one `done(result)` or `failed(message)`. The
    /// job that is returned can cancel it.
    template <class Work, class Done>
    std::shared_ptr<Job> add(Work work, Done done, const std::function<void(const QString&)>& failed) {
        return enqueue(withCompletion(std::move(work), std::move(done)), failed);
    }

    [[nodiscard]] bool isIdle() const { return m_waiting == 0; }

Q_SIGNALS:
    void stateChanged();

private:
    std::shared_ptr<Job> enqueue(std::function<Completion(Job&)> work,
                                 const std::function<void(const QString&)>& failed);

    int m_waiting = 0;
    QThreadPool m_thread; ///< Its destructor finishes what is queued.
};

} // namespace pupil
