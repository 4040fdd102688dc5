#pragma once

#include "core/tasks/tabular/table_review.h"
#include "ui/tasks/tabular/task_ui.h"
#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class AnswerPlot;
class ConfusionMatrix;
class Notice;
class RowEditor;
class Table;
class TextTableModel;

/// How a model of rows does, which columns it leans on, and the rows that it gets wrong. Of its own table
/// the validation rows count. Nothing is worked out while the page is hidden.
class RowReviewPage : public Page, public DropTarget {
    Q_OBJECT
public:
    RowReviewPage(const TabularUi& ui, TableState& table, ModelState& model);

    [[nodiscard]] bool takeFiles(const QStringList& paths) override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void choose(const QString& path);
    void refresh();
    void showStatus();
    void showReview(const TableReview& review);
    void showRows(const QList<int>& answers, const QString& title);

    const TabularUi& m_ui;
    TableState& m_table;
    ModelState& m_model;
    QString m_path; ///< Empty for the open table.
    std::shared_ptr<const TableReview> m_review;
    int m_target = 0; ///< Its column in the review's sheet.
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
