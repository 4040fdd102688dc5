#include "core/task/task_definition.h"

#include "core/task/trainer.h"

namespace pupil {

Folds TrainingData::folds(int /*count*/, Job& /*job*/) const {
    throw Error(tr("This kind of data cannot be split into folds."),
                tr("Cross-validate on a folder of images."), Error::Kind::Unsupported)
        .about(source());
}

Settings TaskDefinition::continuing(const Settings& /*settings*/, const QString& modelPath) const {
    throw Error(fill(tr("A model for %1 cannot be trained on."), title()), tr("Train a new one."),
                Error::Kind::Unsupported)
        .about(modelPath);
}

Plan TaskDefinition::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    const DataOutline seen = outline(*data, settings, job);
    if (seen.readiness.obstacle) {
        throw seen.readiness.obstacle->about(data->source());
    }
    return {.data = data,
            .settings = settings,
            .recipe = recipe(settings, seen.facts),
            .warnings = seen.readiness.warnings};
}

std::unique_ptr<Trainer> TaskDefinition::joinTrainer(const WorkerSetup& /*setup*/, Job& /*job*/) const {
    throw Error(fill(tr("There is no distributed training for %1."), title()), tr("Use one worker."),
                Error::Kind::Unsupported);
}

} // namespace pupil
