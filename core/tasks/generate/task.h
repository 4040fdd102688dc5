#pragma once

#include "core/task/image_task.h"

namespace pupil {

/// Trains a GAN to make images like those of a folder, whatever their labels.
class GenerateTask : public ImageTask {
public:
    GenerateTask();

    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;
    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] Plan draft(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const override;
    [[nodiscard]] std::unique_ptr<Trainer> joinTrainer(const WorkerSetup& setup, Job& job) const override;
    [[nodiscard]] std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                       const QString& device) const override;
};

} // namespace pupil
