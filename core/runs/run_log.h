#pragma once

#include "core/metrics/chart.h"
#include "core/training/events.h"

namespace pupil {

/// A run's events so far, whether they come from the learner or from its folder.
class RunLog {
public:
    StartEvent start{.stepsPerEpoch = 1};
    QList<TrialEvent> trials;
    QList<StepEvent> steps;
    /// For each step, the mean loss of the latest epoch's worth of steps. At an epoch's end, that is the
    /// epoch's.
    QList<double> trainingLosses;
    QList<EpochEvent> epochs;
    Profile profile; ///< The latest.
    QStringList notices;

    void add(const Event& event);
    [[nodiscard]] double epochAt(qint64 step) const {
        return static_cast<double>(step) / start.stepsPerEpoch;
    }

private:
    double m_recentLoss = 0; ///< Of those steps together.
};

/// Those in a run's folder. A torn or garbled line is passed over.
[[nodiscard]] QList<Event> readEvents(const QString& runPath);
[[nodiscard]] RunLog readLog(const QString& runPath);
/// Those in the whole lines after `offset`, which it moves on.
[[nodiscard]] QList<Event> readEventsFrom(const QString& runPath, qint64& offset);

struct LearningCharts {
    Chart loss;
    Chart score; ///< Of the runs that are measured as the first is.
};

/// Several runs are told apart by their names and colours; one needs no name.
[[nodiscard]] LearningCharts learningCharts(const QList<std::pair<QString, RunLog>>& runs);

} // namespace pupil
