#include "core/training/callbacks.h"

#include <cmath>

namespace pupil {

Flow NanGuard::afterStep(const StepEvent& event) {
    m_rate = event.rate;
    check(event.loss, event.step);
    return Flow::Continue;
}

Flow NanGuard::afterEpoch(const EpochEvent& event) {
    check(event.valid.loss, event.step);
    return Flow::Continue;
}

void NanGuard::check(double loss, qint64 step) const {
    if (!std::isfinite(loss)) {
        throw Error(fill(tr("Training diverged: the loss became NaN (not a number) at step %1, with a "
                            "learning rate of %2."),
                         step, m_rate),
                    tr("Lower the learning rate, or let Pupil find one."), Error::Kind::Diverged);
    }
}

namespace {

auto rankOf(const EpochEvent& event) {
    return event.tuning ? std::tuple(true, event.tuning->merit(), -event.tuning->loss)
                        : std::tuple(false, static_cast<double>(event.epoch), 0.0);
}

bool clearlyBeats(const EpochEvent& epoch, const EpochEvent& other) {
    return epoch.tuning && other.tuning
               ? epoch.tuning->merit() > other.tuning->merit() + other.tuning->standardError()
               : rankOf(epoch) > rankOf(other);
}

} // namespace

const EpochEvent& bestOf(const QList<EpochEvent>& epochs) {
    return *std::ranges::max_element(epochs, {}, rankOf);
}

const EpochEvent& contenderOf(const QList<EpochEvent>& epochs) {
    const EpochEvent* contender = &epochs.first();
    for (const EpochEvent& epoch : epochs) {
        if (contender->epoch == 0 ? clearlyBeats(epoch, *contender) : rankOf(epoch) > rankOf(*contender)) {
            contender = &epoch;
        }
    }
    return *contender;
}

const EpochEvent& keptOf(const QList<EpochEvent>& epochs, bool isComplete) {
    const EpochEvent& contender = contenderOf(epochs);
    const bool stays = isComplete && contender.epoch > 0 ? clearlyBeats(contender, epochs.last())
                                                         : rankOf(contender) >= rankOf(epochs.last());
    return stays ? contender : epochs.last();
}

Flow EarlyStopping::afterEpoch(const EpochEvent& event) {
    m_epochs << event;
    if (contenderOf(m_epochs).epoch == event.epoch) {
        m_onBest();
    }
    return hasLostPatience() ? Flow::Stop : Flow::Continue;
}

bool EarlyStopping::hasLostPatience() const {
    return m_patience > 0 && m_epochs.last().epoch - bestOf(m_epochs).epoch >= m_patience;
}

void Checkpointer::betweenSteps(const Position& position) {

    const double now = m_clock();
    const double usual = std::max(10 * m_cost, position.epochSamples == 0 ? 0.0 : 60.0);
    if (now - m_saved >= (m_seconds ? *m_seconds : usual)) {
        m_save(position);
        m_saved = m_clock();
        m_cost = m_saved - now;
    }
}

} // namespace pupil
