#pragma once

#include <QObject>

namespace pupil::ui {

/// The window's steps, in the order of its rail.
enum class Step { Data, Health, Augment, Train, Evaluate, Predict, Live, Runs, Devices, Storage };

/// Carries messages to the bar above the pages, and requests for another step to the rail.
class Messenger : public QObject {
    Q_OBJECT
public:
    void say(const QString& outcome) { Q_EMIT said(outcome); }
    void refuse(const QString& message) { Q_EMIT refused(message); }
    void goTo(Step step) { Q_EMIT stepWanted(step); } ///< Or to the next, if the task has no such step.

Q_SIGNALS:
    void said(const QString& outcome);
    void refused(const QString& message);
    void stepWanted(pupil::ui::Step step);
};

} // namespace pupil::ui
