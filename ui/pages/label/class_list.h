#pragma once

#include "ui/app/state/assistant_state.h"
#include "ui/app/state/data_state.h"
#include "ui/pages/label/class_model.h"
#include "ui/widgets/text_table.h"

namespace pupil::ui {

/// The classes. A click filters the grid, a drop labels, and the context menu edits a class.
class ClassList : public Table {
    Q_OBJECT
public:
    ClassList(DataState& state, AssistantState& assistant, ClassModel* classes = new ClassModel);

    [[nodiscard]] Query::Scope scope() const;
    [[nodiscard]] const QString& chosenClass() const {
        return m_chosenClass;
    } ///< Empty unless the scope is a class.

Q_SIGNALS:
    void chosen();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void refresh();
    void fitRows();
    void choose(int row);
    void aimAt(int row);
    void askForColour(const ClassInfo& info);
    void askForKey(const ClassInfo& info);

    DataState& m_state;
    AssistantState& m_assistant;
    ClassModel& m_classes;
    int m_chosenRow = 0;
    QString m_chosenClass;
    int m_target = -1; ///< The row under a drag.
};

} // namespace pupil::ui
