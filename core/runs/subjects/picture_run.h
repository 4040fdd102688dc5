#pragma once

#include "core/runs/solved_head.h"
#include "core/tasks/images/image_task.h"

namespace pupil {

/// An ImageTask from a solved head or a continued model, to a model that knows unfamiliar pictures.
class PictureRun : public ImageTask {
public:
    PictureRun(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job,
               const EventSink& sink)
        : ImageTask(planFor(dataset, config, recipe), job, sink), m_dataset(dataset) {}

    std::optional<EpochEvent> begin(Job& job) override;
    /// Not a solved head's outputs: those come from the cache, and a resumed run could not make the very
    /// same.
    void noteBest() override { m_kept = lastOutputs(); }
    [[nodiscard]] Conclusion conclude(int epoch, bool isLatest, Job& job) override;

private:
    Dataset m_dataset;
    std::optional<SolvedHead> m_head; ///< From all training images, if this process has solved it.
    Outputs m_kept;                   ///< Of the best epoch, if this process has seen it.
};

} // namespace pupil
