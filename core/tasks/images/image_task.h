#pragma once

#include "core/jobs/prefetcher.h"
#include "core/tasks/adam.h"
#include "core/tasks/images/image_model.h"
#include "core/training/recipe.h"

namespace pupil {

/// Picture classification, for the learner.
class ImageTask : public Task {
public:
    /// Fetches and loads the starting weights. `config.device` names a usable device, and the dataset
    /// has passed checkReadiness().
    ImageTask(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job);

    [[nodiscard]] int stepsPerEpoch() const override { return m_recipe.stepsPerEpoch; }
    [[nodiscard]] int groupCount() const override { return m_optimiser.groupCount(); }
    [[nodiscard]] double workOf(qint64 steps) const override { return m_recipe.workOf(steps); }
    void beginPhase(bool frozen) override;
    StepResult step(const StepSettings& settings) override;
    Metrics validate(Job& job) override;
    [[nodiscard]] std::any snapshot() const override { return copyOf(state()); }
    void restore(const std::any& snapshot) override { load(std::any_cast<const TensorMap&>(snapshot)); }

    [[nodiscard]] TensorMap state() const; ///< What a snapshot is a copy of.
    void load(const TensorMap& tensors);

    void setPlainHead(const cv::Mat& weights, const cv::Mat& biases);
    [[nodiscard]] double secondsWaited() const; ///< For pictures, in steps and in validation.
    [[nodiscard]] ImageModel& model() const { return *m_model; }
    [[nodiscard]] const Outputs& lastOutputs() const { return m_outputs; } ///< Of the latest validation.
    [[nodiscard]] Outputs trainingOutputs(int most, Job& job); ///< Of a sample, without augmentation.

private:
    [[nodiscard]] Batch makeBatch(qint64 step);
    [[nodiscard]] Batch batchFor(qint64 step);

    KeepPages m_pages;
    TrainingConfig m_config;
    Recipe m_recipe;

    int m_loaderThreads;
    std::unique_ptr<ImageModel> m_model;
    Adam m_optimiser;
    at::Tensor m_classWeights; ///< Undefined unless classes are balanced.
    bool m_frozen = false;
    PictureSet m_training;
    PictureSet m_validation;
    Outputs m_outputs;
    double m_secondsWaited = 0;                   ///< In validation.
    std::unique_ptr<Prefetcher<Batch>> m_batches; ///< Last, so that its threads end before what they read.
};

} // namespace pupil
