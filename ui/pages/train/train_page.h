#pragma once

#include "ui/app/state/device_state.h"
#include "ui/app/state/export_state.h"
#include "ui/app/state/review_state.h"
#include "ui/app/state/runs_state.h"
#include "ui/app/state/training_state.h"
#include "ui/widgets/page.h"

#include <QTabWidget>

namespace pupil::ui {

class Notice;
class SettingsPanel;

/// Starts, pauses and stops a run or a rate search, and shows how it goes.
class TrainPage : public Page {
    Q_OBJECT
public:
    TrainPage(ProjectState& project, DataState& state, TrainingState& training, RunsState& runs,
              DeviceState& devices, ExportState& exports, ReviewState& review);

    void train(); ///< Or queues a run, unless something stands in the way.

private:
    [[nodiscard]] QWidget* makeRunTab(QTabWidget& tabs, ReviewState& review);
    void connectButtons();
    void showFailure(const QString& message, Error::Kind kind);
    void showOutcome(const TrainingResult& result);
    void refresh();

    ProjectState& m_project;
    TrainingState& m_training;
    SettingsPanel* m_settings;

    Notice* m_warnings;
    Notice* m_failure;
    QPushButton* m_remedy;
    Notice* m_success;
    Notice* m_notices;
    QPushButton* m_findRate;
    QPushButton* m_copy;
    QPushButton* m_enqueue;
    QPushButton* m_train;
    QPushButton* m_pause;
    QPushButton* m_stop;
    QPushButton* m_next;
    QStringList m_runWarnings;
};

} // namespace pupil::ui
