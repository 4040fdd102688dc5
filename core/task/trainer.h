#pragma once

#include "core/device/crashes.h"
#include "core/device/page_pool.h"
#include "core/distributed/sharing.h"
#include "core/task/plan.h"
#include "core/task/stepper.h"
#include "core/training/recipe.h"

#include <deque>

namespace pupil {

/// What another worker makes its trainer from. It gets the weights from the first, and follows its phases.
struct WorkerSetup {
    Plan plan;           ///< Without its data.
    QByteArray material; ///< The task's own.
};

[[nodiscard]] WorkerSetup workerSetupFrom(const QByteArray& bytes);

/// All that the training of any task shares, whatever its data, model and loss: its optimisers, its state for
/// checkpoints, and keeping a process group in step. The first worker's trainer has the others' do as it
/// does.
class Trainer : public Trainable {
public:
    [[nodiscard]] int stepsPerEpoch() const final { return m_plan.recipe.stepsPerEpoch; }
    [[nodiscard]] int groupCount() const final { return m_steppers.front().groupCount(); }
    [[nodiscard]] double workOf(qint64 steps) const final { return m_plan.recipe.workOf(steps); }
    void beginPhase(bool frozen) final;
    StepResult step(const StepSettings& next) final;
    Metrics validate(Job& job) final;
    [[nodiscard]] std::any snapshot() const final { return copyOf(state()); }
    void restore(const std::any& snapshot) final { load(std::any_cast<const TensorMap&>(snapshot)); }

    [[nodiscard]] TensorMap state() const; ///< What a snapshot is a copy of.
    void load(const TensorMap& tensors);
    void loadWeights(const TensorMap& tensors);
    /// Whether its state is what that many steps left, which after a failure it need not be.
    [[nodiscard]] bool standsAfter(qint64 steps) const;
    void obey(Instruction instruction,
              const QByteArray& details); ///< Load, Step or Validate, from the first worker.
    [[nodiscard]] Profile profile();
    /// For data, in steps and validation.
    [[nodiscard]] virtual double secondsWaited() { return profile()[Activity::Waiting]; }

    [[nodiscard]] virtual TensorMap weights() const = 0;    ///< Themselves, not copies.
    [[nodiscard]] virtual QJsonObject metadata() const = 0; ///< With the weights, it makes a model file.
    [[nodiscard]] virtual Measure measure() const = 0;
    [[nodiscard]] virtual double guessingLoss() const = 0; ///< As in StartEvent.

    /// Whatever comes before a new run's first step. It may tell of that as epoch 0.
    virtual std::optional<EpochEvent> begin(Job& /*job*/) { return {}; }
    /// The epoch that has just ended may become the model. Returns a copy of that model's weights.
    [[nodiscard]] virtual TensorMap noteBest() { return copyOf(weights()); }
    struct Conclusion {
        QJsonObject metadata;
        QByteArray outputs; ///< What it already knows of the validation data, for Predictor::validate().
    };
    /// Called with the weights of the epoch that becomes the model. Unless they are the latest, they are the
    /// best.
    [[nodiscard]] virtual Conclusion conclude(bool /*isLatest*/, Job& /*job*/) {
        return {.metadata = metadata()};
    }

protected:
    /// The plan's device is a usable one. The job outlives the task.
    Trainer(Plan plan, Job& job, EventSink sink);

    virtual StepResult learn(const StepSettings& next) = 0;
    /// The other workers call it too, and their result is not used.
    virtual Metrics check(Job& job) = 0;
    virtual void setWeights(const TensorMap& tensors) = 0;
    virtual void setFrozen(bool /*frozen*/) {}

    /// For a network that is on its device. With no groups, all its parameters get one rate.
    Stepper& addStepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups = {});
    at::Device moveToDevice(Layer& network);
    void setUpWorkers(const std::function<QByteArray()>& material); ///< Last in a constructor.
    void noteNewWeights() { m_othersAreBehind = true; }
    [[nodiscard]] Pass passFor(qint64 step, const Rows& rows) const;
    [[nodiscard]] int loaderThreads() const;
    [[nodiscard]] bool isFirst() const { return placeOf(m_job).rank == 0; }
    [[nodiscard]] const Plan& plan() const { return m_plan; }
    [[nodiscard]] const Settings& settings() const { return m_plan.settings; }
    [[nodiscard]] const Recipe& recipe() const { return m_plan.recipe; }
    [[nodiscard]] const EventSink& sink() const { return m_sink; } ///< It may be empty.

private:
    void tell(Instruction instruction, const QByteArray& details = {});

    KeepPages m_pages;
    Plan m_plan;
    Job& m_job;
    EventSink m_sink;
    std::optional<CrashWatch> m_watch;
    std::deque<Stepper> m_steppers;
    bool m_frozen = false;
    bool m_othersAreBehind = true;
};

} // namespace pupil
