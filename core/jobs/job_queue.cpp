#include "core/jobs/job_queue.h"

namespace pupil {

JobQueue::JobQueue() {
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1);
}

std::shared_ptr<Job> JobQueue::enqueue(std::function<Completion(Job&)> work,
                                       const std::function<void(const QString&)>& failed) {
    auto job = std::make_shared<Job>();
    ++m_waiting;
    m_thread.start([this, job, failed, work = std::move(work)] {
        const Completion completion = completionOf(
            [&] {
                job->yield();
                return work(*job);
            },
            [failed](const Error& error) { failed(error.message()); });
        QMetaObject::invokeMethod(
            this,
            [this, completion] {
                --m_waiting;
                completion();
                Q_EMIT stateChanged();
            },
            Qt::QueuedConnection);
    });
    Q_EMIT stateChanged();
    return job;
}

} // namespace pupil
