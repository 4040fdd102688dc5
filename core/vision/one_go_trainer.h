#pragma once

#include "core/task/trainer.h"
#include "core/vision/image_model.h"

namespace pupil {

/// Fits an image model's head in begin(). It takes no step.
class OneGoTrainer : public Trainer {
public:
    [[nodiscard]] TensorMap weights() const override { return m_model->network().state(); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_model->card()); }
    [[nodiscard]] Measure measure() const override { return m_model->card().measure(); }
    [[nodiscard]] double guessingLoss() const override { return m_model->card().guessingLoss(); }

protected:
    OneGoTrainer(const Plan& plan, std::unique_ptr<ImageModel> model, Job& job, const EventSink& sink)
        : Trainer(plan, job, sink), m_model(std::move(model)) {
        addStepper(m_model->network()); // it keeps the profile
    }

    StepResult learn(const StepSettings& /*next*/) override {
        throw Error(tr("This kind of model is fitted in one go, so it has no learning rate."),
                    tr("Simply train it."), Error::Kind::Unsupported);
    }
    void setWeights(const TensorMap& tensors) override { m_model->network().loadAll(tensors); }
    [[nodiscard]] ImageModel& model() const { return *m_model; }

private:
    std::unique_ptr<ImageModel> m_model;
};

} // namespace pupil
