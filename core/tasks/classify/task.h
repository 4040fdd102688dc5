#pragma once

#include "core/tasks/classify/settings.h"
#include "core/vision/vision_task.h"

namespace pupil {

/// Gives images their classes, whole or by their tiles, or a number.
class ClassifyTask : public VisionTask {
public:
    static constexpr const char* id = "images";

    ClassifyTask();

    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;

    [[nodiscard]] bool heeds(const QString& key, const Settings& settings) const override;
    void validate(const Settings& settings) const override;
    void leaveToPreset(Settings& settings) const override;
    /// Unfrozen, with the model's shape, and with the epochs and the rate left open.
    [[nodiscard]] Settings continuing(const Settings& given, const QString& modelPath) const override;
    [[nodiscard]] bool runsOnXla(const Settings& settings) const override;
    [[nodiscard]] const Backbone& automaticBackbone(const Settings& settings) const override;
    [[nodiscard]] Architecture architecture(const Settings& settings, int outputs) const override;

    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] Plan draft(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] Plan plan(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] Plan search(const Plan& plan, double began, Job& job, const EventSink& sink) const override;
    [[nodiscard]] std::optional<double> estimateSeconds(const Plan& plan, Job& job) const override;
    [[nodiscard]] std::optional<double> trainingSpeed(const Plan& plan, Job& job) const override;
    [[nodiscard]] QString networkTitle(const Settings& settings) const override;
    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const override;
    [[nodiscard]] std::unique_ptr<Trainer> joinTrainer(const WorkerSetup& setup, Job& job) const override;
    [[nodiscard]] std::optional<double> baseline(const Plan& plan) const override;
    [[nodiscard]] QStringList methods(const Plan& plan, FileNames names) const override;

    [[nodiscard]] Reading readingOf(bool isTiled) const override {
        return isTiled ? Reading::Tiles : Reading::Whole;
    }
    [[nodiscard]] Measure measureOf(const ModelCard& card) const override;
    [[nodiscard]] QList<Example> examples(const Dataset& dataset, const ModelCard& card,
                                          std::optional<Split> split) const override;
    [[nodiscard]] QStringList unknownLabels(const Dataset& dataset, const ModelCard& card) const override;

protected:
    [[nodiscard]] qsizetype imagesToEmbed(const Dataset& dataset, const SplitCounts& counts,
                                          const Settings& settings, const Framing& framing,
                                          Job& job) const override;
};

} // namespace pupil
