#pragma once

#include "core/device/crashes.h"
#include "core/device/page_pool.h"
#include "core/tasks/images/outputs.h"
#include "core/tasks/stepper.h"
#include "core/team/sharing.h"
#include "core/training/recipe.h"

#include <deque>

namespace pupil {

/// What another worker makes its task from. It gets the weights from the first, and follows its phases.
struct Invitation {
    TrainingConfig config;
    Recipe recipe;
    QByteArray material; ///< The task's own.
};

[[nodiscard]] Invitation invitationFrom(const QByteArray& bytes);

/// All that a task shares with others, whatever its data, model and loss: its optimisers, its state for
/// checkpoints, and keeping a team in step. The first worker's task has the others' do as it does.
class NetworkTask : public Task {
public:
    [[nodiscard]] int stepsPerEpoch() const final { return m_recipe.stepsPerEpoch; }
    [[nodiscard]] int groupCount() const final { return m_steppers.front().groupCount(); }
    [[nodiscard]] double workOf(qint64 steps) const final { return m_recipe.workOf(steps); }
    void beginPhase(bool frozen) final;
    StepResult step(const StepSettings& settings) final;
    Metrics validate(Job& job) final;
    [[nodiscard]] std::any snapshot() const final { return copyOf(state()); }
    void restore(const std::any& snapshot) final { load(std::any_cast<const TensorMap&>(snapshot)); }

    [[nodiscard]] TensorMap state() const; ///< What a snapshot is a copy of.
    void load(const TensorMap& tensors);
    void loadWeights(const TensorMap& tensors);
    /// Whether its state is what that many steps left, which after a failure it need not be.
    [[nodiscard]] bool standsAfter(qint64 steps) const;
    void obey(Order order, const QByteArray& details); ///< Load, Step or Validate, from the first worker.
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
        Outputs outputs; ///< What it already knows of the validation pictures, if it has such.
    };
    /// Called with the weights of the epoch that becomes the model. Unless they are the latest, they are the
    /// best.
    [[nodiscard]] virtual Conclusion conclude(bool /*isLatest*/, Job& /*job*/) {
        return {.metadata = metadata()};
    }

protected:
    /// The config's device is a usable one. The job outlives the task.
    NetworkTask(TrainingConfig config, Recipe recipe, Job& job, EventSink sink);

    virtual StepResult learn(const StepSettings& settings) = 0;
    /// The other workers call it too, and their result is not used.
    virtual Metrics check(Job& job) = 0;
    virtual void setWeights(const TensorMap& tensors) = 0;
    virtual void setFrozen(bool /*frozen*/) {}

    /// For a network that is on its device. With no groups, all its parameters get one rate.
    Stepper& addStepper(const Layer& network, std::vector<std::vector<at::Tensor>> groups = {});
    at::Device moveToDevice(Layer& network);
    void invite(const std::function<QByteArray()>& material); ///< Last in a constructor.
    void noteNewWeights() { m_othersAreBehind = true; }
    [[nodiscard]] Pass passFor(qint64 step, const Rows& rows) const;
    [[nodiscard]] int loaderThreads() const;
    [[nodiscard]] bool isFirst() const { return placeOf(m_job).rank == 0; }
    [[nodiscard]] const TrainingConfig& config() const { return m_config; }
    [[nodiscard]] const Recipe& recipe() const { return m_recipe; }
    [[nodiscard]] const EventSink& sink() const { return m_sink; } ///< It may be empty.

private:
    void tell(Order order, const QByteArray& details = {});

    KeepPages m_pages;
    TrainingConfig m_config;
    Recipe m_recipe;
    Job& m_job;
    EventSink m_sink;
    std::optional<CrashWatch> m_watch;
    std::deque<Stepper> m_steppers;
    bool m_frozen = false;
    bool m_othersAreBehind = true;
};

} // namespace pupil
