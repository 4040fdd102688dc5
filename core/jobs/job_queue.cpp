#include "core/jobs/job_queue.h"

namespace pupil {

JobQueue::JobQueue() {
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1);
}

JobQueue::~JobQueue() {
    m_thread.waitForDone();
}

std::shared_ptr<Job> JobQueue::enqueue(std::function<Completion(Job&)> work,
                                       const std::function<void(const QString&)>& failed) {
    auto job = std::make_shared<Job>();
    ++m_waiting;
    m_thread.start([this, job, failed, work = std::move(work)] {
        Completion completion;
        try {
            job->yield();
            completion = work(*job);
        } catch (const Cancelled&) {
            completion = [] {};
        } catch (const std::exception&) {
            completion = [failed, message = currentError().message()] { failed(message); };
        }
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
