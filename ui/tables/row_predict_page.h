#pragma once

#include "ui/widgets/page.h"

class QTabWidget;

namespace pupil::ui {

class Notice;
class RowEditor;
class TextTableModel;

/// A model's answers for a table of rows, or for one that is typed in. With ratings, also what it recommends.
class RowPredictPage : public Page {
    Q_OBJECT
public:
    explicit RowPredictPage(Workbench& bench);

private:
    void showModel();
    void showAnswers();

    QTabWidget* m_tabs;
    QStackedWidget* m_stage;
    TextTableModel* m_answers;
    Notice* m_problem;
    Notice* m_warnings;
    RowEditor* m_editor;
};

} // namespace pupil::ui
