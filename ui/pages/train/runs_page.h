#pragma once

#include "ui/app/state/device_state.h"
#include "ui/app/state/export_state.h"
#include "ui/app/state/runs_state.h"
#include "ui/app/state/training_state.h"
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
    RunsPage(RunsState& runs, ProjectState& project, TrainingState& training, DeviceState& devices,
             ExportState& exports);

Q_SIGNALS:
    void modelWanted(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QWidget* makeButtons(ExportState& exports);
    [[nodiscard]] QList<RunInfo> chosen() const;
    void showRuns();
    void showChosen();
    void askForDevice(const RunInfo& run);
    void askForName(const RunInfo& run);
    void askToDelete(const QList<RunInfo>& runs);

    RunsState& m_state;
    ProjectState& m_project;
    TrainingState& m_training;
    DeviceState& m_devices;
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
