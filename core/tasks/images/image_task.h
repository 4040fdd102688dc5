#pragma once

#include "core/jobs/prefetcher.h"
#include "core/tasks/images/image_model.h"
#include "core/tasks/images/image_plan.h"
#include "core/tasks/stepper.h"
#include "core/team/sharing.h"

namespace pupil {

/// Picture classification, for the learner. With a team, the first worker's task has the others' do as it
/// does.
class ImageTask : public Task {
public:
    /// Fetches and loads the starting weights. The plan's device is a usable one, and its dataset has passed
    /// checkReadiness(). The job outlives the task.
    ImageTask(const ImagePlan& plan, Job& job, const EventSink& sink = {});

    [[nodiscard]] int stepsPerEpoch() const override { return m_recipe.stepsPerEpoch; }
    [[nodiscard]] int groupCount() const override { return m_stepper.groupCount(); }
    [[nodiscard]] double workOf(qint64 steps) const override { return m_recipe.workOf(steps); }
    void beginPhase(bool frozen) override;
    StepResult step(const StepSettings& settings) override;
    Metrics validate(Job& job) override;
    [[nodiscard]] std::any snapshot() const override { return copyOf(state()); }
    void restore(const std::any& snapshot) override { load(std::any_cast<const TensorMap&>(snapshot)); }

    [[nodiscard]] TensorMap state() const; ///< What a snapshot is a copy of.
    void load(const TensorMap& tensors);
    void loadWeights(const TensorMap& tensors);
    /// Whether its state is what that many steps left, which after a failure it need not be.
    [[nodiscard]] bool standsAfter(qint64 steps) const { return m_stepper.isWhole() && m_stepsDone == steps; }

    void obey(Order order, const QByteArray& details); ///< Load, Step or Validate, from the first worker.

    void setPlainHead(const cv::Mat& weights, const cv::Mat& biases);
    [[nodiscard]] double secondsWaited() const {
        return m_secondsWaited;
    } ///< For pictures, in steps and validation.
    [[nodiscard]] Stepper& stepper() { return m_stepper; }
    [[nodiscard]] ImageModel& model() const { return *m_model; }
    [[nodiscard]] const Outputs& lastOutputs() const { return m_outputs; } ///< Of the latest validation.
    [[nodiscard]] Outputs trainingOutputs(int most, Job& job); ///< Of a sample, without augmentation.

private:
    void tell(Order order, const QByteArray& details = {});
    [[nodiscard]] Batch makeBatch(qint64 step);
    [[nodiscard]] Batch batchFor(qint64 step);
    [[nodiscard]] Pass passFor(qint64 step, const Rows& rows) const;

    KeepPages m_pages;
    Job& m_job;
    TrainingConfig m_config;
    Recipe m_recipe;

    int m_loaderThreads;
    std::unique_ptr<ImageModel> m_model;
    Stepper m_stepper;
    at::Tensor m_classWeights; ///< Undefined unless classes are balanced.
    bool m_frozen = false;
    bool m_othersAreBehind = true;
    qint64 m_stepsDone = 0;
    PictureSet m_training;
    PictureSet m_validation;
    Outputs m_outputs;
    double m_secondsWaited = 0;
    std::unique_ptr<Prefetcher<Batch>> m_batches; ///< Last, so that its threads end before what they read.
};

} // namespace pupil
