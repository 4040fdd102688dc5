#pragma once

#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class Notice;
class ProbeView;
class Table;
class TextTableModel;
class Verdict;

/// Shows the model's answers for dropped pictures, and opens, saves and exports models.
class PredictPage : public Page {
    Q_OBJECT
public:
    explicit PredictPage(Workbench& bench);

private:
    void showModel();
    void showPredictions();
    void showAnswer(int row);

    QStackedWidget* m_stage;
    ProbeView* m_view;
    TextTableModel* m_answers;
    Table* m_table;
    QWidget* m_list = nullptr;
    Verdict* m_verdict;

    Notice* m_problem;
};

} // namespace pupil::ui
