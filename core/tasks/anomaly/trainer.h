#pragma once

#include "core/task/image_task.h"
#include "core/vision/one_go_trainer.h"

namespace pupil {

/// Fills a memory bank. It has no work for other workers.
class AnomalyTrainer : public OneGoTrainer {
public:
    AnomalyTrainer(const Plan& plan, const ModelCard& card, Job& job, const EventSink& sink)
        : OneGoTrainer(plan, ImageModel::starting(card, plan.settings, job), job, sink),
          m_dataset(datasetOf(*plan.data)) {}

    [[nodiscard]] Measure measure() const override;
    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

protected:
    Metrics check(Job& job) override;

private:
    const Dataset& m_dataset;
    Outputs m_outputs;
};

} // namespace pupil
