#include "core/dataset/readiness.h"
#include "core/records/snapshot.h"
#include "core/runs/kinds.h"
#include "core/runs/subjects/pictures.h"
#include "core/tasks/generation/generator_task.h"

namespace pupil {
namespace {

class GenerationSubject : public FolderSubject {
public:
    using FolderSubject::FolderSubject;

    [[nodiscard]] TaskKind task() const override { return TaskKind::Generate; }
    void fit(qint64 bytes, Setup& setup) const override { fitInto(bytes, setup, /*bytesPerPixel=*/600); }

    [[nodiscard]] Setup plan(TrainingConfig config) const override {
        Readiness readiness = checkReadinessToGenerate(dataset());
        if (readiness.obstacle) {
            throw readiness.obstacle->about(source());
        }
        const Recipe recipe = makeRecipe(config, factsOf(dataset()));
        if (config.size.value_or(recipe.size) != recipe.size) {
            readiness.warnings << fill(tr("A generator's size is a power of two up to %1, so it is %2."),
                                       largestGenerated, recipe.size);
        }
        config.size = recipe.size;
        return {.subject = shared_from_this(),
                .config = config,
                .recipe = recipe,
                .warnings = readiness.warnings};
    }
    [[nodiscard]] std::unique_ptr<NetworkTask> makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                        Job& job, const EventSink& sink) const override {
        return std::make_unique<GeneratorTask>(examplesOf(dataset(), dataset().classNames(), {}),
                                               dataset().exposure, config, recipe, job, sink);
    }
};

} // namespace

SubjectPointer generationSubject(const Dataset& dataset) {
    return std::make_shared<GenerationSubject>(withoutLabels(dataset));
}

Kind generationKind() {
    return {
        .read = [](const QString& runPath, Job& /*job*/) { return generationSubject(readSnapshot(runPath)); },
        .join = [](const Invitation& invitation, Job& job) -> std::unique_ptr<NetworkTask> {
            return std::make_unique<GeneratorTask>(invitation, job);
        },
        .open = [](const QByteArray& bytes, const QString& /*device*/) -> Model {
            return PictureGenerator(bytes);
        }};
}

} // namespace pupil
