#pragma once

#include "core/training/learner.h"

namespace pupil {

/// Passes the learner's events on.
class Reporter : public Callback {
public:
    explicit Reporter(EventSink sink) : m_sink(std::move(sink)) {}
    Flow afterStep(const StepEvent& event) override;
    Flow afterEpoch(const EpochEvent& event) override;

private:
    EventSink m_sink;
};

/// Ends a run with an Error when a loss is no longer a number: nothing can be learnt after that.
class NanGuard : public Callback {
public:
    Flow afterStep(const StepEvent& event) override;
    Flow afterEpoch(const EpochEvent& event) override;

private:
    void check(double loss, qint64 step) const;
    double m_rate = 0;
};

} // namespace pupil
