#include "core/training/learner.h"

#include "core/base/text.h"

#include <cmath>

namespace pupil {
namespace {

class Learner {
public:
    Learner(Task& task, const std::vector<Callback*>& callbacks, Job& job)
        : m_task(task), m_callbacks(callbacks), m_job(job) {}

    FitResult fit(const std::vector<Phase>& phases) {
        for (const Phase& phase : phases) {
            m_totalSteps += phase.steps;
        }
        for (const Phase& phase : phases) {
            m_task.beginPhase(phase.frozen);
            for (qint64 i = 0; i < phase.steps && !m_stopping; ++i) {
                step(phase, static_cast<double>(i) / static_cast<double>(phase.steps));
                m_stopping = m_stopping || m_job.isFinishingEarly();
                if (phase.validates && (m_stopping || m_step % m_task.stepsPerEpoch() == 0)) {
                    endEpoch(phase);
                }
            }
        }
        return {.stoppedEarly = m_step < m_totalSteps, .imagesPerSecond = imagesPerSecond()};
    }

private:
    void step(const Phase& phase, double progress) {
        m_job.report(phase.validates ? tr("Training") : tr("Trying learning rates"), m_step, m_totalSteps);
        const double scale = rateScaleAt(phase.curve, progress);
        const StepSettings settings{
            .step = m_step,
            .rates = spread({.low = phase.rates.low * scale, .high = phase.rates.high * scale},
                            m_task.groupCount()),
            .momentum = momentumAt(phase.curve, progress)};
        const double began = m_job.seconds();
        const StepResult result = m_task.step(settings);
        m_stepSeconds += m_job.seconds() - began;

        const auto done = static_cast<double>(++m_step);
        m_samples += result.samples;
        m_epochSamples += result.samples;
        m_epochLoss += result.loss * result.samples;
        constexpr double memory = 0.98;
        m_runningLoss = memory * m_runningLoss + (1 - memory) * result.loss;
        notify(&Callback::afterStep,
               StepEvent{.step = m_step,
                         .loss = result.loss,
                         .smoothLoss = m_runningLoss / (1 - std::pow(memory, done)),
                         .rate = settings.rates.back(),
                         .imagesPerSecond = imagesPerSecond(),
                         .secondsLeft = (m_job.seconds() - m_began) *
                                        (m_task.workOf(m_totalSteps) / m_task.workOf(m_step) - 1)});
    }

    void endEpoch(const Phase& phase) {
        const Metrics metrics = m_task.validate(m_job);
        const double now = m_job.seconds();
        notify(&Callback::afterEpoch, EpochEvent{.epoch = ++m_epoch,
                                                 .step = m_step,
                                                 .frozen = phase.frozen,
                                                 .trainLoss = m_epochLoss / m_epochSamples,
                                                 .valid = metrics,
                                                 .seconds = now - m_epochBegan});
        m_epochBegan = now;
        m_epochLoss = 0;
        m_epochSamples = 0;
    }

    void notify(auto hook, const auto& event) {
        for (Callback* callback : m_callbacks) {
            m_stopping = (callback->*hook)(event) == Flow::Stop || m_stopping;
        }
    }

    [[nodiscard]] double imagesPerSecond() const { return m_samples / m_stepSeconds; }

    Task& m_task;
    const std::vector<Callback*>& m_callbacks;
    Job& m_job;
    double m_began = m_job.seconds();
    double m_epochBegan = m_began;
    qint64 m_step = 0;
    qint64 m_totalSteps = 0;
    int m_epoch = 0;
    double m_samples = 0;
    double m_stepSeconds = 0;
    double m_epochSamples = 0;
    double m_epochLoss = 0;
    double m_runningLoss = 0;
    bool m_stopping = false;
};

} // namespace

FitResult fit(Task& task, const std::vector<Phase>& phases, const std::vector<Callback*>& callbacks,
              Job& job) {
    return Learner(task, callbacks, job).fit(phases);
}

} // namespace pupil
