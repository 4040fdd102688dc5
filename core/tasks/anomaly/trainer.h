#pragma once

#include "core/task/trainer.h"
#include "core/vision/image_model.h"

#include <numbers>

namespace pupil {

/// Fills a memory bank in one go. It takes no step, and has no work for other workers.
class AnomalyTrainer : public Trainer {
public:
    AnomalyTrainer(const Plan& plan, const ModelCard& card, Job& job, const EventSink& sink);

    [[nodiscard]] TensorMap weights() const override { return m_model->network().state(); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_model->card()); }
    [[nodiscard]] Measure measure() const override;
    [[nodiscard]] double guessingLoss() const override { return std::numbers::ln2; }
    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    StepResult learn(const StepSettings& next) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override { m_model->network().loadAll(tensors); }

private:
    const Dataset& m_dataset;
    std::unique_ptr<ImageModel> m_model;
    Outputs m_outputs;
};

} // namespace pupil
