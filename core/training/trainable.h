#pragma once

#include "core/jobs/job.h"
#include "core/training/events.h"

#include <any>
#include <vector>

namespace pupil {

struct StepSettings {
    qint64 step = 0;           ///< From 0, across phases. It alone decides the batch and its randomness.
    std::vector<double> rates; ///< One per parameter group.
    double momentum = 0.9;
};

struct StepResult {
    double loss = 0;
    int samples = 0;
    std::optional<double> rivalLoss; ///< Of a second network that is trained against the first.
};

/// What the learner trains. A task owns its data, its model, its optimiser and its training step.
class Trainable {
public:
    Trainable() = default;
    Trainable(const Trainable&) = delete;
    Trainable& operator=(const Trainable&) = delete;
    virtual ~Trainable() = default;

    [[nodiscard]] virtual int stepsPerEpoch() const = 0;
    [[nodiscard]] virtual int groupCount() const = 0;
    /// What the first `steps` cost, counted in steps of the full size.
    [[nodiscard]] virtual double workOf(qint64 steps) const { return static_cast<double>(steps); }
    virtual void beginPhase(bool frozen) = 0; ///< Also clears the optimiser's state.
    virtual StepResult step(const StepSettings& settings) = 0;
    virtual Metrics validate(Job& job) = 0;
    /// As of the latest validation, on the training data that it holds back, if any.
    [[nodiscard]] virtual std::optional<Metrics> tuningMetrics() const { return {}; }
    /// On a few of those, of a model that starts trained: its training loss has no room to fall.
    [[nodiscard]] virtual std::optional<double> heldOutLoss(Job& /*job*/) { return {}; }

    /// A copy of all that training changes: weights, statistics, optimiser state and freezing.
    [[nodiscard]] virtual std::any snapshot() const = 0;
    virtual void restore(const std::any& snapshot) = 0;
};

} // namespace pupil
