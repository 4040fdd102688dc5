#pragma once

#include "ui/app/state/table_state.h"
#include "ui/widgets/page.h"

class QFormLayout;
class QLabel;

namespace pupil::ui {

class Notice;
class ProjectState;
class Table;
class TabularUi;
class TextTableModel;

/// The open table's columns and rows, and what is to be learnt from them.
class ColumnsPage : public Page {
    Q_OBJECT
public:
    ColumnsPage(const TabularUi& ui, ProjectState& project, TableState& state);

    /// A choice among the columns.
    void addRole(const char* name, const QString& label, const QString& help, QString TableChoices::* role);
    /// Calls `refresh` whenever the choices change.
    void follow(const std::function<void(const TableChoices&)>& refresh) { m_followers << refresh; }
    [[nodiscard]] QFormLayout* form() const { return m_form; }
    [[nodiscard]] TableState& state() const { return m_state; }

private:
    [[nodiscard]] QWidget* makeKindButtons();
    void addTask();
    void addReading(ProjectState& project);
    void showSheet();
    void showChoices();

    const TabularUi& m_ui;
    TableState& m_state;
    TextTableModel* m_columns;
    Table* m_columnTable;
    TextTableModel* m_rows;
    QFormLayout* m_form;
    QLabel* m_outcome;
    Notice* m_obstacle;
    Notice* m_warnings;
    QList<std::function<void(const TableChoices&)>> m_followers;
};

} // namespace pupil::ui
