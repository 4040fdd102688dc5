#pragma once

#include "core/training/schedule.h"
#include "core/training/trainable.h"

namespace pupil {

enum class Flow { Continue, Stop };

/// Where the learner is between two steps. With the task's own state, it is all that going on needs.
struct Position {
    qint64 step = 0; ///< Steps done.
    int epoch = 0;   ///< Epochs done.
    double samples = 0;
    double stepSeconds = 0;
    double runningLoss = 0;
    double runningRivalLoss = 0;
    // Of the epoch under way.
    double epochSamples = 0;
    double epochLoss = 0;
    double epochSeconds = 0;
};

class Callback {
public:
    Callback() = default;
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    virtual ~Callback() = default;

    virtual Flow afterStep(const StepEvent& /*event*/) { return Flow::Continue; }
    virtual Flow afterEpoch(const EpochEvent& /*event*/) { return Flow::Continue; }
    /// After those two, unless the run is about to end.
    virtual void betweenSteps(const Position& /*position*/) {}
};

struct FitResult {
    bool stoppedEarly = false;
    double imagesPerSecond = 0; ///< Over the training steps, waiting for data included.
};

/// Trains through the phases. If a callback stops it or the job is told to finish early, the part of an
/// epoch that was done is validated like a whole one. To go on `from` an earlier position, the task must be
/// as it was there.
FitResult fit(Trainable& task, const std::vector<Phase>& phases, const std::vector<Callback*>& callbacks,
              Job& job, const Position& from = {});

} // namespace pupil
