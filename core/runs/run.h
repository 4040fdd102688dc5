#pragma once

#include "core/records/run_folder.h"
#include "core/runs/checkpoint.h"
#include "core/runs/train.h"
#include "core/tasks/network_task.h"
#include "core/training/callbacks.h"

namespace pupil {

/// One run, from its folder's checkpoint or else from its beginning, to its model.
class Run {
public:
    Run(const Setup& setup, RunFolder& folder, Job& job);
    [[nodiscard]] TrainingResult finish(RunRecord record);

private:
    void begin();
    void goOn(const QList<Event>& earlier);
    [[nodiscard]] FitResult train();
    void rescue();
    void logProfile();
    void log(const Event& event);
    void keepBest();
    void save(const Position& position);

    const Setup& m_setup;
    RunFolder& m_folder;
    Job& m_job;
    Checkpoint m_from;
    std::unique_ptr<NetworkTask> m_task;
    StartEvent m_start;
    BestWatch m_watch;
    TensorMap m_best;

    std::optional<double> m_dataWait;
    Profile m_profile;
    // After the latest whole step.
    Position m_position;
    qint64 m_logBytes = 0;
};

} // namespace pupil
