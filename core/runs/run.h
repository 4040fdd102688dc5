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
};

} // namespace pupil
