#pragma once

#include "core/records/run_folder.h"
#include "core/runs/checkpoint.h"
#include "core/runs/train.h"
#include "core/tasks/images/image_task.h"
#include "core/training/callbacks.h"

namespace pupil {

/// One run, from its folder's checkpoint or else from its beginning, to its model.
class Run {
public:
    Run(const Setup& setup, RunFolder& folder, Job& job);
    [[nodiscard]] TrainingResult finish(RunRecord record);

private:
    void begin();
    void goOn();
    [[nodiscard]] FitResult train();
    void rescue(const Position& position);
    void logProfile();
    void log(const Event& event);
    void keepBest();
    void save(const Position& position);
    [[nodiscard]] TensorMap weights() const { return m_task.model().network().state(); }
    [[nodiscard]] Familiarity familiarity();

    const Setup& m_setup;
    RunFolder& m_folder;
    Job& m_job;
    Checkpoint m_from;
    ImageTask m_task;
    StartEvent m_start;
    BestWatch m_watch;
    TensorMap m_best;
    Outputs m_outputs; ///< Of the best epoch, if this process has seen it.
    std::optional<double> m_dataWait;
    Profile m_profile;
    qint64 m_logBytes = 0; ///< After the latest whole step.
};

// In this process, whatever the setup says.
[[nodiscard]] TrainingResult trainHere(const Setup& setup, RunFolder& folder, RunRecord record, Job& job);
[[nodiscard]] RateSearch findRateHere(const Setup& setup, const RateSweep& sweep, Job& job,
                                      const EventSink& sink);

} // namespace pupil
