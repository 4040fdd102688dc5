#pragma once

#include "core/jobs/job.h"
#include "core/jobs/prefetcher.h"

namespace pupil {

/// Calls `work(first, end)` on several threads, for ranges that cover 0...count - 1. Throws what the earliest
/// failing range threw.
inline void inParallel(qsizetype count, Job& job, const std::function<void(qsizetype, qsizetype)>& work) {
    constexpr qsizetype step = 2048;
    const qsizetype ranges = (count + step - 1) / step;
    Prefetcher<bool> done({.end = ranges,
                           .threads = static_cast<int>(std::min<qsizetype>(ranges, defaultLoaderThreads())),
                           .ahead = 32},
                          [&](qint64 range) {
                              work(range * step, std::min<qsizetype>(count, (range + 1) * step));
                              return true;
                          });
    while (done.position() < ranges) {
        job.yield();
        done.take();
    }
}

} // namespace pupil
