#pragma once

#include "ui/state/model_state.h"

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
    explicit RowEditor(ModelState& model);
    void setRow(const Sheet& sheet, int row);

private:
    void makeFields();
    void ask();
    void showAnswer(const RowAnswer& answer, const QString& problem);

    ModelState& m_model;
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
