#include "core/training/learner.h"

#include <cmath>

namespace pupil {
namespace {

class Learner {
public:
    Learner(Trainable& task, const std::vector<Callback*>& callbacks, Job& job, const Position& from)
        : m_task(task), m_callbacks(callbacks), m_job(job), m_at(from) {}

    FitResult fit(const std::vector<Phase>& phases) {
        for (const Phase& phase : phases) {
            m_totalSteps += phase.steps;
        }
        for (qint64 first = 0; const Phase& phase : phases) {
            if (m_at.step == first && !m_stopping) {
                m_task.beginPhase(phase.frozen);
            }
            while (m_at.step < first + phase.steps && !m_stopping) {
                advance(phase, static_cast<double>(m_at.step - first) / static_cast<double>(phase.steps));
            }
            first += phase.steps;
        }
        return {.stoppedEarly = m_at.step < m_totalSteps, .imagesPerSecond = imagesPerSecond()};
    }

private:
    void advance(const Phase& phase, double progress) {
        step(phase, progress);
        m_stopping = m_stopping || m_job.isFinishingEarly();
        if (phase.validates && (m_stopping || m_at.step % m_task.stepsPerEpoch() == 0)) {
            endEpoch(phase);
        }
        if (!m_stopping && m_at.step < m_totalSteps) {
            m_at.epochSeconds = m_job.seconds() - m_epochBegan;
            for (Callback* callback : m_callbacks) {
                callback->betweenSteps(m_at);
            }
        }
    }

    void step(const Phase& phase, double progress) {
        m_job.report(phase.validates ? tr("Training") : tr("Trying learning rates"), m_at.step, m_totalSteps);
        const double scale = rateScaleAt(phase.curve, progress);
        const StepSettings settings{
            .step = m_at.step,
            .rates = spread({.low = phase.rates.low * scale, .high = phase.rates.high * scale},
                            m_task.groupCount()),
            .momentum = momentumAt(phase.curve, progress)};
        const double began = m_job.seconds();
        const StepResult result = m_task.step(settings);
        m_at.stepSeconds += m_job.seconds() - began;

        const auto done = static_cast<double>(++m_at.step);
        m_at.samples += result.samples;
        m_at.epochSamples += result.samples;
        m_at.epochLoss += result.loss * result.samples;
        constexpr double memory = 0.98;
        const auto smoothed = [done](double& running, double loss) {
            running = memory * running + (1 - memory) * loss;
            return running / (1 - std::pow(memory, done));
        };
        notify(&Callback::afterStep,
               StepEvent{.step = m_at.step,
                         .loss = result.loss,
                         .smoothLoss = smoothed(m_at.runningLoss, result.loss),
                         .rate = settings.rates.back(),
                         .imagesPerSecond = imagesPerSecond(),
                         .secondsLeft = (m_job.seconds() - m_began) *
                                        (m_task.workOf(m_totalSteps) - m_task.workOf(m_at.step)) /
                                        (m_task.workOf(m_at.step) - m_task.workOf(m_firstStep)),
                         .rivalLoss = result.rivalLoss.transform(
                             [&](double loss) { return smoothed(m_at.runningRivalLoss, loss); })});
    }

    void endEpoch(const Phase& phase) {
        const Metrics metrics = m_task.validate(m_job);
        const double now = m_job.seconds();
        notify(&Callback::afterEpoch, EpochEvent{.epoch = ++m_at.epoch,
                                                 .step = m_at.step,
                                                 .frozen = phase.frozen,
                                                 .trainLoss = m_at.epochLoss / m_at.epochSamples,
                                                 .valid = metrics,
                                                 .seconds = now - m_epochBegan,
                                                 .tuning = m_task.tuningMetrics()});
        m_epochBegan = now;
        m_at.epochLoss = 0;
        m_at.epochSamples = 0;
    }

    void notify(auto hook, const auto& event) {
        for (Callback* callback : m_callbacks) {
            m_stopping = (callback->*hook)(event) == Flow::Stop || m_stopping;
        }
    }

    [[nodiscard]] double imagesPerSecond() const { return m_at.samples / m_at.stepSeconds; }

    Trainable& m_task;
    const std::vector<Callback*>& m_callbacks;
    Job& m_job;
    double m_began = m_job.seconds();
    Position m_at;
    qint64 m_firstStep = m_at.step;
    double m_epochBegan = m_began - m_at.epochSeconds;
    qint64 m_totalSteps = 0;
    bool m_stopping = false;
};

} // namespace

FitResult fit(Trainable& task, const std::vector<Phase>& phases, const std::vector<Callback*>& callbacks,
              Job& job, const Position& from) {
    return Learner(task, callbacks, job, from).fit(phases);
}

} // namespace pupil
