#pragma once

#include "ui/widgets/page.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QSpinBox;

namespace pupil::ui {

class Notice;
class Table;
class TextTableModel;

/// The open table's columns and rows, and what is to be learnt from them.
class ColumnsPage : public Page {
    Q_OBJECT
public:
    explicit ColumnsPage(Workbench& bench);

private:
    [[nodiscard]] QWidget* makeKindButtons();
    void addRoles();
    void addReading();
    void askForTitles();
    void showSheet();
    void showChoices();

    TableState& m_state;
    TextTableModel* m_columns;
    Table* m_columnTable;
    TextTableModel* m_rows;
    QFormLayout* m_form;
    QPushButton* m_titles;
    QLabel* m_outcome;
    Notice* m_obstacle;
    Notice* m_warnings;
    QList<std::function<void(const TableChoices&)>> m_followers;
};

} // namespace pupil::ui
