#pragma once

#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class Notice;
class Plot;
class Table;
class TextTableModel;

/// The project's runs. Those that are selected are drawn over each other, beside the settings that differ.
class RunsPage : public Page {
    Q_OBJECT
public:
    explicit RunsPage(Workbench& bench);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QWidget* makeButtons();
    [[nodiscard]] QList<RunInfo> chosen() const;
    void showRuns();
    void showChosen();
    void askForDevice(const RunInfo& run);
    void askForName(const RunInfo& run);
    void askToDelete(const QList<RunInfo>& runs);

    QList<RunInfo> m_shown;
    TextTableModel* m_runs;
    Table* m_table;
    QLabel* m_story;
    Notice* m_warnings;
    Plot* m_loss;
    Plot* m_accuracy;
    QLabel* m_settingsTitle;
    TextTableModel* m_settings;
    Table* m_settingsTable;
    JobRunner m_reader{this};
};

} // namespace pupil::ui
