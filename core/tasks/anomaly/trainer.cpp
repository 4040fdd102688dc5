#include "core/tasks/anomaly/trainer.h"

#include "core/task/image_task.h"
#include "core/tasks/anomaly/normal_patches.h"

namespace pupil {

Measure AnomalyTrainer::measure() const {
    const bool hasDefects = std::ranges::contains(examplesFor(m_dataset, model().card(), Split::Valid),
                                                  QList{1}, &Example::labels);
    return hasDefects ? model().card().measure() : measures::falseAlarmRate;
}

std::optional<EpochEvent> AnomalyTrainer::begin(Job& job) {
    learnNormalPatches(m_dataset, settings().training.seed, model(), job);
    return EpochEvent{.frozen = true, .trainLoss = qQNaN(), .valid = check(job)};
}

Trainer::Conclusion AnomalyTrainer::conclude(bool /*isLatest*/, Job& /*job*/) {
    return {.metadata = metadata(), .outputs = pack(m_outputs)};
}

Metrics AnomalyTrainer::check(Job& job) {
    m_outputs = validationOutputs(m_dataset, model(), job);
    return metricsOf(assess(m_outputs, m_dataset, model().card(), Split::Valid));
}

} // namespace pupil
