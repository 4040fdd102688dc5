#pragma once

#include "ui/state/workbench.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QTabWidget;

namespace pupil::ui {

class Notice;
class TextTableModel;

/// Shows how a table of labels would be read, lets the user correct that, and imports it. It deletes itself
/// when closed.
class TableDialog : public QDialog {
    Q_OBJECT
public:
    TableDialog(Workbench& bench, QString path, QWidget* parent);

private:
    void read();
    void showTable(const LabelTable& table);

    DataState& m_state;
    QString m_path;
    LabelTable m_table;
    QComboBox* m_column;
    QComboBox* m_delimiter;
    QCheckBox* m_rowsAddUp;
    QLabel* m_summary;
    Notice* m_problem;
    QTabWidget* m_tabs;
    std::array<TextTableModel*, 3> m_lists;
    QPushButton* m_import;
    JobRunner m_reader{this};
};

} // namespace pupil::ui
