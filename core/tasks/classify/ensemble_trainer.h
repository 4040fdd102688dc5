#pragma once

// Trainers for a plan whose search has found an ensemble.

#include "core/search/ensemble_fit.h"
#include "core/tasks/classify/trainer.h"
#include "core/vision/one_go_trainer.h"

namespace pupil {

/// Fits the linear probe in one go.
class EnsembleTrainer : public OneGoTrainer {
public:
    EnsembleTrainer(const Plan& plan, Job& job, const EventSink& sink);

    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    Metrics check(Job& job) override;

private:
    EnsembleTrainer(const Plan& plan, Dataset dataset, Job& job, const EventSink& sink);

    Dataset m_dataset;
    Outputs m_outputs;
};

/// Fits the probe, and then fine-tunes one more backbone on its own. The model is a blend of the two, in the
/// proportion that does best on the tuning images, so it is whole after every epoch and the last is kept. The
/// fine-tuned backbone is its last member.
class BlendTrainer : public ClassifyTrainer {
public:
    BlendTrainer(const Plan& plan, const Dataset& dataset, Job& job, const EventSink& sink);
    BlendTrainer(const WorkerSetup& setup, Job& job) : ClassifyTrainer(setup, job) {}

    [[nodiscard]] TensorMap weights() const override;
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_card); }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return {}; }
    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] TensorMap noteBest() override { return {}; }
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override;

private:
    [[nodiscard]] std::string nameInBlend(const std::string& name) const;
    [[nodiscard]] Outputs blended(const Outputs& probed, const QList<Example>& examples, double share) const;

    // Only the first worker has these.
    RunExamples m_examples;
    ModelCard m_card; ///< Of the blend.
    EnsembleProbe m_probe;
    TensorMap m_fixed;  ///< The weights of the probe's backbones.
    double m_share = 0; ///< Of the fine-tuned backbone.
    bool m_isConcluded = false;
};

} // namespace pupil
