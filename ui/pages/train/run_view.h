#pragma once

#include "core/runs/run_log.h"
#include "ui/app/state/training_state.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class ImageBox;
class Notice;
class Plot;
class TextTableModel;

/// A run as it goes: its pace, its losses, score and schedule, any samples, and a row for each epoch.
class RunView : public QWidget {
    Q_OBJECT
public:
    RunView(ProjectState& project, TrainingState& training);

private:
    void clear();
    void take(const NoticeEvent& /*event*/) {} // the page shows these
    void take(const Profile& /*profile*/) {}   // and another tab these
    void take(const TrialEvent& /*trial*/) {}  // and a third these
    void take(const StartEvent& event);
    void take(const StepEvent& event);
    void take(const EpochEvent& event);
    void take(const SampleEvent& event);
    void nameParts();
    void showOutcome(const RunRecord::Outcome& outcome);
    void showEpochs();
    StartEvent m_start;
    RunLog m_log;
    QLabel* m_epoch;
    QLabel* m_score;
    QLabel* m_throughput;
    QLabel* m_timeLeft;
    QLabel* m_scoreCaption;
    QLabel* m_paceCaption;
    ImageBox* m_samples;
    Plot* m_lossPlot;
    Plot* m_scorePlot;
    Plot* m_ratePlot;
    TextTableModel* m_table;
    Notice* m_diagnosis;
};

} // namespace pupil::ui
