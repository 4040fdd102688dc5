// What Pupil keeps on the disk that it can make or fetch again.
#pragma once

#include "core/base/choice.h"
#include "core/jobs/job.h"

#include <array>

namespace pupil {

enum class Cache { Weights, Features, Downloads, Checks, Sample, Leftovers };

inline constexpr std::array cacheChoices{
    Choice{Cache::Weights, "weights", QT_TR_NOOP("Pretrained weights")},
    Choice{Cache::Features, "features", QT_TR_NOOP("Embeddings")},
    Choice{Cache::Downloads, "downloads", QT_TR_NOOP("Unfinished downloads")},
    Choice{Cache::Checks, "checks", QT_TR_NOOP("Device checks")},
    Choice{Cache::Sample, "sample", QT_TR_NOOP("The drawn sample")},
    Choice{Cache::Leftovers, "leftovers", QT_TR_NOOP("Leftovers")},
};

[[nodiscard]] QString explanationOf(Cache cache); ///< What it holds, and what clearing it costs.
[[nodiscard]] QString folderOf(Cache cache);
[[nodiscard]] qint64 bytesIn(Cache cache, Job& job);

/// Removes only files of the names that Pupil gives, and follows no link. Throws an Error if some must stay.
void clearCache(Cache cache, Job& job);

[[nodiscard]] QString bytesText(qint64 bytes);

} // namespace pupil
