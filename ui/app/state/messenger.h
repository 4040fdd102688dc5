#pragma once

#include <QObject>

namespace pupil::ui {

/// The window's pages. Health belongs to the step Data, Runs to Train and Live to Predict, and the last two
/// are no steps.
enum class Step { Data, Health, Augment, Train, Evaluate, Predict, Live, Runs, Settings, Help };

/// Carries messages to the bar above the pages, and requests for another step to the rail.
class Messenger : public QObject {
    Q_OBJECT
public:
    void say(const QString& outcome) { Q_EMIT said(outcome); }
    void refuse(const QString& message) { Q_EMIT refused(message); }
    /// With a button that leads to where it can be put right.
    void refuseAndOffer(const QString& message, Step step) {
        Q_EMIT refused(message);
        Q_EMIT stepOffered(step);
    }
    void goTo(Step step) { Q_EMIT stepWanted(step); } ///< Or to the next, if the task has no such step.

Q_SIGNALS:
    void said(const QString& outcome);
    void refused(const QString& message);
    void stepOffered(pupil::ui::Step step);
    void stepWanted(pupil::ui::Step step);
};

} // namespace pupil::ui
