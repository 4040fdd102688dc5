#pragma once

#include "ui/state/workbench.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QTabWidget;

namespace pupil::ui {

class Notice;
class TextTableModel;

/// Shows how label files would be read, lets the user correct that, and imports them. It deletes itself
/// when closed.
class TableDialog : public QDialog {
    Q_OBJECT
public:
    TableDialog(Workbench& bench, QStringList paths, QWidget* parent);

private:
    void read();
    void showTable(const LabelTable& table);

    DataState& m_state;
    QStringList m_paths;
    LabelTable m_table;
    QComboBox* m_column;
    QComboBox* m_delimiter;
    QComboBox* m_na;
    QLineEdit* m_fileColumn;
    QCheckBox* m_rowsAddUp;
    QLabel* m_summary;
    Notice* m_problem;
    QTabWidget* m_tabs;
    std::array<TextTableModel*, 3> m_lists;
    QPushButton* m_import;
    JobRunner m_reader{this};
};

} // namespace pupil::ui
