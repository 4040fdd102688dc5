#pragma once

#include "core/task/trainer.h"
#include "core/tasks/generate/painting.h"
#include "core/vision/batch_feed.h"

namespace pupil {

/// The sliced Wasserstein distance between training images and as many samples.
inline constexpr Measure imageDistance{
    .key = "distance", .title = QT_TR_NOOP("Distance"), .better = Measure::Better::Lower, .isShare = false};

/// Trains a generator of images against a discriminator, each with an optimiser of its own.
class GeneratorTrainer : public Trainer {
public:
    GeneratorTrainer(const QList<Example>& examples, const Exposure& exposure, Plan plan, Job& job,
                     EventSink sink);

    [[nodiscard]] TensorMap weights() const override { return stateOf(*m_network); }
    [[nodiscard]] QJsonObject metadata() const override { return toMetadata(m_card); }
    [[nodiscard]] Measure measure() const override { return imageDistance; }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuning; }
    [[nodiscard]] double guessingLoss() const override { return 0; }

protected:
    StepResult learn(const StepSettings& next) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override { copyWeights(tensors, weights(), "DCGAN"); }

private:
    [[nodiscard]] std::vector<cv::Mat> spreadOfImages(int most, Job& job);
    [[nodiscard]] at::Tensor input(std::span<const cv::Mat> images) const;
    void showSamples(qint64 stepsDone);

    ImageSet m_images;
    GeneratorCard m_card;
    std::shared_ptr<Dcgan> m_network;
    at::Device m_device;
    Stepper& m_judge;
    Stepper& m_painter;
    BatchFeed m_feed;
    std::optional<Metrics> m_tuning;
};

} // namespace pupil
