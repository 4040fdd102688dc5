#pragma once

#include "core/jobs/job_runner.h"
#include "ui/tasks/tabular/task_ui.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace pupil::ui {

class Notice;
class ProbabilityBars;

/// One row to change, with the model's answer following each key.
class RowEditor : public QWidget {
    Q_OBJECT
public:
    RowEditor(const TabularUi& ui, ModelState& state);
    void setRow(const Sheet& sheet, int row);

private:
    void setModel(std::shared_ptr<const TableModel> model);
    void ask();
    void showAnswer(const RowAnswer& answer, const QString& problem);

    std::shared_ptr<const TableModel> m_model;
    QLabel* m_question;
    QLabel* m_answer;
    ProbabilityBars* m_bars;
    Notice* m_note;
    QFormLayout* m_form;
    QStringList m_cells; ///< For each of the model's fields.
    QList<std::function<void(const QString&)>> m_setters;
    JobRunner m_asker{this};
};

} // namespace pupil::ui
