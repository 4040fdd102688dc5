#pragma once

#include "ui/app/state/data_state.h"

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
class LabelFileDialog : public QDialog {
    Q_OBJECT
public:
    LabelFileDialog(DataState& state, QStringList paths, QWidget* parent);

Q_SIGNALS:
    void tabularDataWanted(const QString& path); ///< The user would rather learn from the file itself.

private:
    void read();
    void showFile(const LabelFile& file);

    DataState& m_state;
    QStringList m_paths;
    LabelFile m_file;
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
