#pragma once

#include "ui/app/state/project_state.h"
#include "ui/tasks/task_ui.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace pupil::ui {

class Notice;

/// The labelling rule and the split, with what they give and what they leave out.
class RulePanel : public QWidget {
    Q_OBJECT
public:
    RulePanel(ProjectState& project, DataState& state);
    void offerGoals();

Q_SIGNALS:
    void patternEdited();

private:
    [[nodiscard]] QWidget* makeGoalForm();
    template <class Value>
    void setRule(Value DatasetRules::* rule, const Value& value);
    void editGoal();
    void editLabels();
    void editSplit();
    void showRules();
    void showOutcome();

    ProjectState& m_project;
    DataState& m_state;
    QComboBox* m_goal;
    QList<std::pair<QString, TaskUi::Goal>> m_goals; ///< Its entries, each with its task's key.
    QWidget* m_rules = nullptr; ///< Of labels and of the split, which not every task has use for.
    QFormLayout* m_labelForm;
    QComboBox* m_kind;
    QSpinBox* m_level;
    QLineEdit* m_pattern;
    QCheckBox* m_multiLabel;
    QLineEdit* m_delimiter;
    QLabel* m_labelOutcome;
    Notice* m_ruleProblem;
    QComboBox* m_split;
    QSpinBox* m_share;
    QCheckBox* m_autoGroups;
    QLineEdit* m_groupPattern;
    QSpinBox* m_seed;
    QLabel* m_splitOutcome;
    QWidget* m_obstacle;
    Notice* m_warnings;
};

} // namespace pupil::ui
