#pragma once

#include "core/jobs/prefetcher.h"
#include "core/task/stepper.h"
#include "core/vision/image_set.h"

namespace pupil {

/// Has loader threads make the batches of the coming steps. It must end before what they read.
class BatchFeed {
public:
    BatchFeed(int threads, std::function<Batch(qint64 step)> make)
        : m_threads(threads), m_make(std::move(make)) {}

    /// Books the wait and the loaders' time in the stepper's profile.
    [[nodiscard]] Batch take(qint64 step, Stepper& stepper) {
        if (!m_batches || m_batches->position() != step) {
            m_batches = std::make_unique<Prefetcher<Batch>>(
                Prefetcher<Batch>::Plan{
                    .first = step, .end = std::numeric_limits<qint64>::max(), .threads = m_threads},
                m_make);
        }
        Batch batch = m_batches->take();
        stepper.book(Activity::Waiting);
        stepper.profile()[Activity::Decoding] += batch.decodeSeconds;
        stepper.profile()[Activity::Augmenting] += batch.augmentSeconds;
        return batch;
    }

private:
    int m_threads;
    std::function<Batch(qint64)> m_make;
    std::unique_ptr<Prefetcher<Batch>> m_batches;
};

} // namespace pupil
