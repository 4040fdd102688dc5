#pragma once

#include "ui/app/state/messenger.h"

#include <QAbstractButton>

#include <map>

namespace pupil::ui {

class TaskUi;

/// The window's left edge: the steps, each with its state, over the classes.
class Rail : public QWidget {
    Q_OBJECT
public:
    explicit Rail(QWidget* classes);

    void setTask(const TaskUi& task);
    void setCurrent(Step step); ///< Or the next, if the task has no such step.
    void setState(Step step, const QString& state);

    [[nodiscard]] Step current() const { return m_current; }
    [[nodiscard]] const QList<Step>& pages() const { return m_pages; } ///< Those that the task has.
    [[nodiscard]] QList<Step> steps() const; ///< Likewise, without those that belong to another.
    [[nodiscard]] QString titleOf(Step step) const { return m_buttons.at(step)->text(); }
    [[nodiscard]] QString stateOf(Step step) const { return m_buttons.at(step)->accessibleDescription(); }
    [[nodiscard]] QKeySequence keyOf(Step step) const;

Q_SIGNALS:
    void currentChanged();

private:
    QAbstractButton* addButton(Step step, QAbstractButton* button);
    void setNarrow(bool isNarrow);

    std::map<Step, QAbstractButton*> m_buttons;
    QList<Step> m_pages;
    Step m_current = Step::Data;
    bool m_isNarrow = false;
};

} // namespace pupil::ui
