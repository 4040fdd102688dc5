#pragma once

#include "core/tasks/anomaly/settings.h"
#include "core/vision/vision_task.h"

namespace pupil {

/// Learns what normal images look like. Its models have the classes "normal" and "anomaly". Their cards'
/// details, and those of an outline, name the normal class under "normal".
class AnomalyTask : public VisionTask {
public:
    static constexpr const char* id = "anomaly";

    AnomalyTask();

    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;
    [[nodiscard]] Plan draft(const DataPointer& data, const Settings& settings, Job& job) const override;
    /// With a budget of minutes, it takes as many pixels as there is time for.
    [[nodiscard]] Plan plan(const DataPointer& data, const Settings& settings, Job& job) const override;
    [[nodiscard]] const Backbone& automaticBackbone(const Settings& settings) const override;
    [[nodiscard]] int automaticSize(const Settings& settings, int side) const override;
    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const override;

    [[nodiscard]] QStringList methods(const Plan& plan, FileNames names) const override;

    [[nodiscard]] Reading readingOf(bool /*isTiled*/) const override { return Reading::Patches; }
    void readDetails(ModelCard& card, const QJsonValue& description) const override;
    [[nodiscard]] Measure measureOf(const ModelCard& /*card*/) const override {
        return measures::balancedAccuracy;
    }
    [[nodiscard]] std::optional<int> soughtClass() const override { return 1; }

    /// All classes but the normal one are one.
    [[nodiscard]] QList<Example> examples(const Dataset& dataset, const ModelCard& card,
                                          std::optional<Split> split) const override;
    [[nodiscard]] Error whyNoExamples(const Dataset& dataset, const ModelCard& card,
                                      std::optional<Split> only) const override;
    [[nodiscard]] Dataset labelled(Dataset dataset, const ModelCard& card) const override;
    [[nodiscard]] bool leavesOut(const Item& stranger, const Dataset& dataset) const override;
    /// It is checked on the defects of the very parts that it learns from.
    [[nodiscard]] bool validatesOnRelatives() const override { return true; }
    void amend(Assessment& assessment) const override;
    void amend(Evaluation& evaluation, const Review& review) const override;
    void addMasks(Evaluation& evaluation, const Review& review, const Classifier& model,
                  Job& job) const override;
    void addMasks(Summary& summary, const Predictions& answers, const Classifier& model,
                  const PredictRequest& request, Job& job) const override;

protected:
    [[nodiscard]] qsizetype imagesToEmbed(const Dataset& dataset, const SplitCounts& counts,
                                          const Settings& settings, const Framing& framing,
                                          Job& job) const override;
};

} // namespace pupil
