#include "core/runs/here.h"

#include "core/runs/run.h"

namespace pupil {

TrainingResult trainHere(const Setup& setup, RunFolder& folder, RunRecord record, Job& job) {
    const auto recorded = [&](const Error& error) {
        record.failure = error.message();
        folder.keep(record);
        return error;
    };
    try {
        return Run(setup, folder, job).finish(record);
    } catch (const Error& error) {
        throw recorded(error);
    } catch (const std::exception&) {
        const Error error = currentError();
        throw recorded(
            setup.config.device == "cpu"
                ? error
                : Error(fill(tr("The device %1 has failed. %2"), setup.config.device, error.cause()),
                        tr("Resume the run on another device: it goes on from its last checkpoint."),
                        Error::Kind::System));
    }
}

RateSearch findRateHere(const Setup& setup, const RateSweep& sweep, Job& job, const EventSink& sink) {
    Recipe recipe = setup.recipe;
    recipe.earlySteps = recipe.earlySteps > 0 ? sweep.steps : 0; // the rate peaks while the images are small
    const auto task = setup.subject->makeTask(setup.config, recipe, job, sink);
    for (const QString& warning : setup.warnings) {
        sink(NoticeEvent{warning});
    }
    if (recipe.solvesHead) {
        task->begin(job);
    }
    return findRate(*task, recipe.phases.front(), sweep, job, sink);
}

} // namespace pupil
