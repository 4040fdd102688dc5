#pragma once

#include "core/tasks/generation/painting.h"
#include "core/tasks/images/batch_feed.h"
#include "core/tasks/network_task.h"

namespace pupil {

/// Trains a generator of pictures against a discriminator, each with an optimiser of its own.
class GeneratorTask : public NetworkTask {
public:
    GeneratorTask(const QList<Example>& examples, const Exposure& exposure, const TrainingConfig& config,
                  const Recipe& recipe, Job& job, const EventSink& sink);
    GeneratorTask(const Invitation& invitation, Job& job);

    [[nodiscard]] TensorMap weights() const override { return stateOf(*m_network); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_card); }
    [[nodiscard]] Measure measure() const override { return Measure::Distance; }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuning; }
    [[nodiscard]] double guessingLoss() const override { return 0; }

protected:
    StepResult learn(const StepSettings& settings) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override { copyWeights(tensors, weights(), "DCGAN"); }

private:
    [[nodiscard]] std::vector<cv::Mat> spreadOfPictures(int most, Job& job);
    [[nodiscard]] at::Tensor input(std::span<const cv::Mat> pictures) const;
    void showSamples(qint64 stepsDone);

    PictureSet m_pictures;
    GeneratorCard m_card;
    std::shared_ptr<Dcgan> m_network;
    at::Device m_device;
    Stepper& m_judge;
    Stepper& m_painter;
    BatchFeed m_feed;
    std::optional<Metrics> m_tuning;
};

} // namespace pupil
