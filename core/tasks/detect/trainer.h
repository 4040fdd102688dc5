#pragma once

#include "core/metrics/detection.h"
#include "core/tasks/detect/network.h"
#include "core/vision/dense/dense_trainer.h"

namespace pupil {

struct DetectorExamples {
    QList<BoxedExample> training;
    QList<BoxedExample> tuning;
    QList<BoxedExample> validation; ///< Their labels may go past the model's classes.
};

class DetectTrainer : public DenseTrainer {
public:
    DetectTrainer(const Plan& plan, const std::shared_ptr<DetectionNetwork>& network,
                  const DetectorExamples& examples, Job& job, const EventSink& sink);

    [[nodiscard]] QJsonObject metadata() const override;
    [[nodiscard]] Measure measure() const override;
    [[nodiscard]] std::optional<Metrics> tuningMetrics() const override { return m_tuningMetrics; }
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    [[nodiscard]] Loss lossFor(const std::vector<View>& batch) override;
    Metrics check(Job& job) override;

private:
    struct Trial {
        QList<BoxComparison> images;
        double loss = 0;
    };

    /// `firstKept` is the number of the set's first window among all that are checked, if its maps may be
    /// kept.
    [[nodiscard]] Trial trialOn(WindowSet& set, std::optional<qsizetype> firstKept, Job& job);
    [[nodiscard]] Metrics metricsOn(WindowSet& set, qsizetype firstKept, Job& job);

    DetectionNetwork& m_network;
    WindowSet m_tuning;
    WindowSet m_validation;
    std::optional<Metrics> m_tuningMetrics;
    double m_validationLoss = 0;
};

} // namespace pupil
