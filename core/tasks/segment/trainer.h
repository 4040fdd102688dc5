#pragma once

#include "core/metrics/segmentation.h"
#include "core/tasks/segment/network.h"
#include "core/vision/dense/dense_trainer.h"

namespace pupil {

/// Nothing is chosen on the validation images: the last epoch becomes the model.
class SegmentTrainer : public DenseTrainer {
public:
    /// The labels of `validation` may go past the model's classes.
    SegmentTrainer(const Plan& plan, const std::shared_ptr<SegmentationNetwork>& network,
                   const QList<BoxedExample>& training, QList<BoxedExample> validation, Job& job,
                   const EventSink& sink);

    [[nodiscard]] QJsonObject metadata() const override;
    [[nodiscard]] Measure measure() const override { return m_card.measure(); }
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    [[nodiscard]] Loss lossFor(const std::vector<View>& batch) override;
    Metrics check(Job& job) override;

private:
    SegmenterCard m_card;
    QList<BoxedExample> m_validation;
    double m_validationLoss = 0;
};

} // namespace pupil
