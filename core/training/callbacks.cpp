#include "core/training/callbacks.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cmath>

namespace pupil {

Flow Reporter::afterStep(const StepEvent& event) {
    m_sink(event);
    return Flow::Continue;
}

Flow Reporter::afterEpoch(const EpochEvent& event) {
    m_sink(event);
    return Flow::Continue;
}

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
                    tr("Lower the learning rate, or let Pupil find one."), Error::Kind::System);
    }
}

} // namespace pupil
