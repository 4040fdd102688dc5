#pragma once

#include "core/task/trainer.h"
#include "core/tasks/classify/examples.h"
#include "core/tasks/classify/settings.h"
#include "core/vision/batch_feed.h"
#include "core/vision/image_model.h"

namespace pupil {

/// Trains from a linear probe, a continued model or a new head, to a model that knows unfamiliar images.
class ClassifyTrainer : public Trainer {
public:
    /// Fetches and loads the starting weights. `dataset` is datasetOfRun().
    ClassifyTrainer(const Plan& plan, const Dataset& dataset, Job& job, const EventSink& sink = {})
        : ClassifyTrainer(plan, dataset, examplesOfRun(plan, dataset), job, sink) {}
    ClassifyTrainer(const WorkerSetup& setup, Job& job);

    [[nodiscard]] TensorMap weights() const override { return m_model->network().state(); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_model->card()); }
    [[nodiscard]] Measure measure() const override { return m_model->card().measure(); }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return tuningMetricsOf(m_outputs); }
    [[nodiscard]] std::optional<double> heldOutLoss(Job& job) override;
    [[nodiscard]] double guessingLoss() const override { return m_model->card().guessingLoss(); }
    [[nodiscard]] double secondsWaited() override { return Trainer::secondsWaited() + m_waitedInValidation; }

    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] TensorMap noteBest() override;
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

    [[nodiscard]] ImageModel& model() const { return *m_model; }

protected:
    ClassifyTrainer(const Plan& plan, Dataset dataset, const RunExamples& examples, Job& job,
                    const EventSink& sink);

    [[nodiscard]] const Outputs& outputs() const {
        return m_outputs;
    } ///< Of the validation and tuning images.
    StepResult learn(const StepSettings& next) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override { m_model->network().loadAll(tensors); }
    void setFrozen(bool frozen) override { m_model->network().setFrozen(frozen); }

private:
    [[nodiscard]] Batch makeBatch(qint64 step);
    [[nodiscard]] Outputs fitProbe(const Dataset& dataset, Job& job); ///< It becomes the model's head.
    [[nodiscard]] std::optional<Metrics> tuningMetricsOf(const Outputs& outputs) const;

    Dataset m_dataset; ///< Only the first worker has one.
    ClassifySettings m_own = settings().part<ClassifySettings>();
    std::unique_ptr<ImageModel> m_model;
    Stepper& m_stepper;
    at::Tensor m_classWeights; ///< Undefined unless classes are balanced.
    ImageSet m_training;
    ImageSet m_validation;
    ImageSet m_tuning;
    std::optional<ImageSet> m_searchSample;
    Outputs m_outputs;  ///< Of the latest validation.
    Outputs m_kept;     ///< Of the best epoch, if this process has seen it.
    TensorMap m_probed; ///< With the linear probe of all training images, until it is noted.
    double m_waitedInValidation = 0;
    BatchFeed m_feed{loaderThreads(), [this](qint64 step) { return makeBatch(step); }};
};

} // namespace pupil
