#pragma once

#include "ui/tasks/tabular/task_ui.h"
#include "ui/widgets/page.h"

namespace pupil::ui {

class Notice;
class RowEditor;
class TextTableModel;

/// A model's answers for a table of rows, or for one that is typed in.
class RowPredictPage : public Page, public DropTarget {
    Q_OBJECT
public:
    RowPredictPage(const TabularUi& ui, TableState& table, ModelState& model, ExportState& exports);

    [[nodiscard]] bool takeFiles(const QStringList& paths) override;

private:
    struct Answers {
        SheetPointer sheet;
        QList<RowAnswer> rows;
    };

    void predict(const QString& path);
    void save(const QString& path, ExportState& exports);
    void showAnswers(const Answers& answers);

    const TabularUi& m_ui;
    ModelState& m_model;
    Answers m_shown;
    QTabWidget* m_tabs;
    QStackedWidget* m_stage;
    TextTableModel* m_answers;
    Notice* m_problem;
    Notice* m_warnings;
    RowEditor* m_editor;
};

} // namespace pupil::ui
