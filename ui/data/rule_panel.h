#pragma once

#include "ui/state/workbench.h"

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
    explicit RulePanel(Workbench& bench);
    void offerGoals();

Q_SIGNALS:
    void patternEdited();

private:
    void editGoal();
    void editLabels();
    void editSplit();
    void showRules();
    void showOutcome();

    Workbench& m_bench;
    DataState& m_state;
    QComboBox* m_goal;
    QFormLayout* m_goalForm;
    QComboBox* m_normal;
    QWidget* m_rules = nullptr; ///< Of labels and of the split, which generation has no use for.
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
    Notice* m_obstacle;
    Notice* m_warnings;
};

} // namespace pupil::ui
