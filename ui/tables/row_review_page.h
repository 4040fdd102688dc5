#pragma once

#include "ui/widgets/page.h"

class QLabel;
class QTabWidget;

namespace pupil::ui {

class AnswerPlot;
class ConfusionMatrix;
class Notice;
class RowEditor;
class Table;
class TextTableModel;

/// How a model of a table or of ratings does, which columns it leans on, and the rows that it gets wrong.
class RowReviewPage : public Page {
    Q_OBJECT
public:
    explicit RowReviewPage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void showStatus();
    void showReview(const TableReview& review);
    void showRows(const QList<int>& answers, const QString& title);

    TableReviewState& m_state;
    QLabel* m_headline;
    QLabel* m_summary;
    QPushButton* m_source;
    Notice* m_warnings;
    Notice* m_problem;
    QTabWidget* m_tabs;
    TextTableModel* m_importance;
    ConfusionMatrix* m_matrix;
    AnswerPlot* m_plot;
    QLabel* m_rowsTitle;
    TextTableModel* m_rows;
    Table* m_rowTable;
    RowEditor* m_editor;
    QList<int> m_shownRows; ///< In the sheet.
};

} // namespace pupil::ui
