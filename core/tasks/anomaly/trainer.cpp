#include "core/tasks/anomaly/trainer.h"

#include "core/task/image_task.h"
#include "core/tasks/anomaly/normal_patches.h"

namespace pupil {

AnomalyTrainer::AnomalyTrainer(const Plan& plan, const ModelCard& card, Job& job, const EventSink& sink)
    : Trainer(plan, job, sink), m_dataset(datasetOf(*plan.data)),
      m_model(ImageModel::starting(card, plan.settings, job)) {
    addStepper(m_model->network()); // it keeps the profile
}

Measure AnomalyTrainer::measure() const {
    const bool hasDefects = std::ranges::contains(examplesFor(m_dataset, m_model->card(), Split::Valid),
                                                  QList{1}, &Example::labels);
    return hasDefects ? m_model->card().measure() : measures::falseAlarmRate;
}

std::optional<EpochEvent> AnomalyTrainer::begin(Job& job) {
    learnNormalPatches(m_dataset, settings().training.seed, *m_model, job);
    return EpochEvent{.frozen = true, .trainLoss = qQNaN(), .valid = check(job)};
}

Trainer::Conclusion AnomalyTrainer::conclude(bool /*isLatest*/, Job& /*job*/) {
    return {.metadata = metadata(), .outputs = pack(m_outputs)};
}

StepResult AnomalyTrainer::learn(const StepSettings& /*next*/) {
    throw Error(tr("Anomaly detection has no training steps, and so no learning rate."),
                tr("Simply train it."), Error::Kind::Unsupported);
}

Metrics AnomalyTrainer::check(Job& job) {
    m_outputs = validationOutputs(m_dataset, *m_model, job);
    return metricsOf(assess(m_outputs, m_dataset, m_model->card(), Split::Valid));
}

} // namespace pupil
