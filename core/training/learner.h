#pragma once

#include "core/training/schedule.h"
#include "core/training/task.h"

namespace pupil {

enum class Flow { Continue, Stop };

class Callback {
public:
    Callback() = default;
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    virtual ~Callback() = default;

    virtual Flow afterStep(const StepEvent& /*event*/) { return Flow::Continue; }
    virtual Flow afterEpoch(const EpochEvent& /*event*/) { return Flow::Continue; }
};

struct FitResult {
    bool stoppedEarly = false;
    double imagesPerSecond = 0; ///< Over the training steps, waiting for data included.
};

/// Trains through the phases. If a callback stops it or the job is told to finish early, the part of an
/// epoch that was done is validated like a whole one.
FitResult fit(Task& task, const std::vector<Phase>& phases, const std::vector<Callback*>& callbacks,
              Job& job);

} // namespace pupil
