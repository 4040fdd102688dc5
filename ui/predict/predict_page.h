#pragma once

#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class Notice;
class PictureView;
class ProbabilityBars;
class Table;
class TextTableModel;

/// Shows the model's answers for dropped pictures, and opens and saves models.
class PredictPage : public Page {
    Q_OBJECT
public:
    explicit PredictPage(Workbench& bench);

private:
    void showModel();
    void showPredictions();
    void showAnswer(int row);

    QStackedWidget* m_stage;
    PictureView* m_picture;
    TextTableModel* m_answers;
    Table* m_table;
    QLabel* m_verdict;
    ProbabilityBars* m_bars;
    QLabel* m_about;
    Notice* m_problem;
};

} // namespace pupil::ui
