#pragma once

#include "core/tasks/images/image_task.h"

namespace pupil {

/// An ImageTask from a solved head or a continued model, to a model that knows unfamiliar pictures.
class PictureRun : public ImageTask {
public:
    PictureRun(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job,
               const EventSink& sink)
        : ImageTask(planFor(dataset, config, recipe), job, sink), m_dataset(dataset) {}

    std::optional<EpochEvent> begin(Job& job) override;
    [[nodiscard]] TensorMap noteBest() override;
    [[nodiscard]] Conclusion conclude(bool isLatest, Job& job) override;

private:
    Dataset m_dataset;
    TensorMap m_solved; ///< With the head that is solved on all training images, until it is noted.
    Outputs m_kept;     ///< Of the best epoch, if this process has seen it.
};

} // namespace pupil
