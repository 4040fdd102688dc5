#pragma once

#include "core/metrics/detection.h"
#include "core/task/trainer.h"
#include "core/tasks/detect/map_cache.h"
#include "core/tasks/detect/windows.h"

namespace pupil {

struct DetectorExamples {
    QList<BoxedExample> training;
    QList<BoxedExample> tuning;
    QList<BoxedExample> validation; ///< Their labels may go past the model's classes.
};

/// While the backbone is frozen, the head learns from the kept maps of a few views of each window. After
/// that, every step sees new ones.
class DetectTrainer : public Trainer {
public:
    DetectTrainer(const Plan& plan, const DetectorExamples& examples, Job& job, const EventSink& sink);

    [[nodiscard]] TensorMap weights() const override { return m_network.state(); }
    [[nodiscard]] QJsonObject metadata() const override;
    [[nodiscard]] Measure measure() const override;
    [[nodiscard]] double guessingLoss() const override { return 0; }
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuningMetrics; }
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    StepResult learn(const StepSettings& next) override;
    Metrics check(Job& job) override;
    void setWeights(const TensorMap& tensors) override;
    void setFrozen(bool frozen) override;

private:
    struct View {
        int window = 0;
        qint64 round = 0; ///< How often training has been through all windows.
    };
    struct Trial {
        QList<BoxComparison> images;
        double loss = 0;
    };

    [[nodiscard]] std::vector<View> viewsAt(qint64 step);
    [[nodiscard]] Random randomOf(const View& view) const;
    [[nodiscard]] at::Tensor outputsFor(std::span<const View> views, const Pass& pass);
    /// `firstKept` is the number that the map cache has for the set's first window, if it may keep them.
    [[nodiscard]] Trial trialOn(WindowSet& set, std::optional<qsizetype> firstKept, Job& job);
    [[nodiscard]] Metrics metricsOn(WindowSet& set, qsizetype firstKept, Job& job);
    void forgetMaps();

    DetectionNetwork m_network;
    int m_views;
    WindowSet m_training;
    WindowSet m_tuning;
    WindowSet m_validation;
    Stepper* m_stepper = nullptr;
    std::optional<MapCache> m_maps;                      ///< While the backbone is frozen.
    std::pair<qint64, std::vector<int>> m_order{-1, {}}; ///< A round, and its windows.
    std::optional<Metrics> m_tuningMetrics;
    double m_validationLoss = 0;
};

} // namespace pupil
