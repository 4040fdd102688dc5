#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class Notice;
class Table;
class TextTableModel;

/// What each device can do, what is amiss, and the machine's own particulars.
class DevicesPage : public QWidget {
    Q_OBJECT
public:
    explicit DevicesPage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showState();
    void showReport();
    void showChosen();

    Workbench& m_bench;
    QLabel* m_choice;
    QLabel* m_age;
    QPushButton* m_again;
    QPushButton* m_copy;
    Notice* m_failure;
    Notice* m_findings;
    TextTableModel* m_devices;
    Table* m_table;
    QLabel* m_chosen;
    QLabel* m_reason;
    TextTableModel* m_checks;
    Table* m_checkTable;
    QLabel* m_machine;
};

} // namespace pupil::ui
