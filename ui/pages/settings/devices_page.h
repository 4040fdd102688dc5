#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class DeviceState;
class Messenger;
class Notice;
class Table;
class TextTableModel;
class TrainingState;

/// What each device can do, what is amiss, and the machine's own particulars.
class DevicesPage : public QWidget {
    Q_OBJECT
public:
    DevicesPage(Messenger& messenger, DeviceState& state, TrainingState& training);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showState();
    void showReport();
    void showChosen();

    DeviceState& m_state;
    TrainingState& m_training;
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
