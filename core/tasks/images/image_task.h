#pragma once

#include "core/tasks/images/batch_feed.h"
#include "core/tasks/images/image_model.h"
#include "core/tasks/images/image_plan.h"
#include "core/tasks/network_task.h"

namespace pupil {

/// Gives pictures their classes, or a number.
class ImageTask : public NetworkTask {
public:
    /// Fetches and loads the starting weights. The plan's dataset has passed checkReadiness().
    ImageTask(const ImagePlan& plan, Job& job, const EventSink& sink = {});
    ImageTask(const Invitation& invitation, Job& job);

    [[nodiscard]] TensorMap weights() const override { return m_model->network().state(); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_model->card()); }
    [[nodiscard]] Measure measure() const override;
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return tuningMetricsOf(m_outputs); }
    [[nodiscard]] std::optional<double> heldOutLoss(Job& job) override;
    [[nodiscard]] double guessingLoss() const override;
    [[nodiscard]] double secondsWaited() override {
        return NetworkTask::secondsWaited() + m_waitedInValidation;
    }

    void setPlainHead(const cv::Mat& factors, const cv::Mat& biases);
    [[nodiscard]] ImageModel& model() const { return *m_model; }
    [[nodiscard]] const Outputs& lastOutputs() const { return m_outputs; } ///< Of the latest validation.
    /// Of a sample, without augmentation and without the team.
    [[nodiscard]] Outputs trainingOutputs(int most, Job& job);

protected:
    StepResult learn(const StepSettings& settings) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override { m_model->network().loadAll(tensors); }
    void setFrozen(bool frozen) override { m_model->network().setFrozen(frozen); }
    [[nodiscard]] std::optional<Metrics> tuningMetricsOf(const Outputs& outputs) const;

private:
    [[nodiscard]] Batch makeBatch(qint64 step);

    std::unique_ptr<ImageModel> m_model;
    Stepper& m_stepper;
    at::Tensor m_classWeights; ///< Undefined unless classes are balanced.
    PictureSet m_training;
    PictureSet m_validation;
    PictureSet m_tuning;
    std::optional<PictureSet> m_searchSample;
    Outputs m_outputs;
    double m_waitedInValidation = 0;
    BatchFeed m_feed{loaderThreads(), [this](qint64 step) { return makeBatch(step); }};
};

} // namespace pupil
