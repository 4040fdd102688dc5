#pragma once

#include "core/training/learner.h"

namespace pupil {

/// Ends a run with an Error when a loss is no longer a number: nothing can be learnt after that.
class NanGuard : public Callback {
public:
    Flow afterStep(const StepEvent& event) override;
    Flow afterEpoch(const EpochEvent& event) override;

private:
    void check(double loss, qint64 step) const;
    double m_rate = 0;
};

/// The epoch with the best score on the tuning data, and among equals the one with the lowest loss. With no
/// such data, the last.
[[nodiscard]] const EpochEvent& bestOf(const QList<EpochEvent>& epochs);

// Among many epochs, the best on a few tuning items is mostly the luckiest. So an epoch in the middle of a
// run must beat the linear probe, and then the schedule's end, by a standard error.

/// The epoch whose weights are worth keeping so far.
[[nodiscard]] const EpochEvent& contenderOf(const QList<EpochEvent>& epochs);
/// The epoch that becomes the model: that or the last. `isComplete` if the schedule has run to its end.
[[nodiscard]] const EpochEvent& keptOf(const QList<EpochEvent>& epochs, bool isComplete);

/// Keeps the epochs so far and tells of each new contender. With a patience, it ends the run once that many
/// have followed the best.
class EarlyStopping : public Callback {
public:
    EarlyStopping(QList<EpochEvent> earlier, int patience, std::function<void()> onBest)
        : m_epochs(std::move(earlier)), m_patience(patience), m_onBest(std::move(onBest)) {}
    Flow afterEpoch(const EpochEvent& event) override;
    [[nodiscard]] const QList<EpochEvent>& epochs() const { return m_epochs; }
    [[nodiscard]] bool hasLostPatience() const;

private:
    QList<EpochEvent> m_epochs;
    int m_patience;
    std::function<void()> m_onBest;
};

/// Ends a run when its time is up.
class Deadline : public Callback {
public:
    explicit Deadline(std::function<double()> secondsLeft) : m_secondsLeft(std::move(secondsLeft)) {}

    Flow afterStep(const StepEvent& /*event*/) override {
        m_hasPassed = m_secondsLeft() <= 0;
        return m_hasPassed ? Flow::Stop : Flow::Continue;
    }
    [[nodiscard]] bool hasPassed() const { return m_hasPassed; }

private:
    std::function<double()> m_secondsLeft;
    bool m_hasPassed = false;
};

/// Calls `save` every so many seconds. With none given: every minute and after epochs, as far as that takes
/// less than a tenth of the time.
class Checkpointer : public Callback {
public:
    Checkpointer(std::optional<int> seconds, std::function<double()> clock,
                 std::function<void(const Position&)> save)
        : m_seconds(seconds), m_clock(std::move(clock)), m_save(std::move(save)) {}
    void betweenSteps(const Position& position) override;
    void saveSoon() { m_saved = -std::numeric_limits<double>::infinity(); }

private:
    std::optional<int> m_seconds;
    std::function<double()> m_clock;
    std::function<void(const Position&)> m_save;
    double m_saved = m_clock();
    double m_cost = 0;
};

} // namespace pupil
