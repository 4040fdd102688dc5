#include "core/tasks/generate/task.h"

#include "core/tasks/generate/settings.h"
#include "core/tasks/generate/trainer.h"

namespace pupil {
namespace {

DataPointer unlabelled(const TrainingData& data) {
    return imageData(withoutLabels(datasetOf(data)));
}

} // namespace

GenerateTask::GenerateTask()
    : ImageTask({.key = generateKey,
                 .title = QT_TR_NOOP("image generation"),
                 .settings = generatorSettings(),
                 .ignoredSettings = {"weights", "continues"},
                 .measures = {imageDistance}}) {}

DataPointer GenerateTask::load(DataSource& source, const Settings& settings) const {
    return unlabelled(*ImageTask::load(source, settings));
}

DataOutline GenerateTask::outline(const TrainingData& data, const Settings& /*settings*/,
                                  Job& /*job*/) const {
    const DataPointer images = unlabelled(data);
    const Dataset& all = datasetOf(*images);
    Readiness readiness = checkImages(all);
    if (!readiness.obstacle && all.total() < 2) {
        readiness.obstacle = Error(tr("A generator cannot learn from fewer than two images."),
                                   tr("Add images."), Error::Kind::TooLittleData);
    } else if (!readiness.obstacle && all.total() < 500) {
        readiness.warnings << fill(
            tr("From only %1 images a generator makes blurs or near copies. It needs thousands."),
            all.total());
    }
    return {.readiness = readiness,
            .counts = all,
            .facts = factsOf(all),
            .measure = imageDistance,
            .grouping = images->grouping()};
}

Recipe GenerateTask::recipe(const Settings& settings, const DataFacts& facts) const {
    Recipe recipe = recipeOf({.batching = {32, 16, 64},
                              .efforts = {{{400, 1, 100}, {1500, 3, 300}, {6000, 10, 1000}}},
                              .rate = 1e-3,
                              .schedule = Schedule::FlatCosine},
                             settings.training, facts.trainingCount, settings.machine.workers);
    const qint64 size = generatedSize(settings, facts);
    // The program, and the weights with their gradients, their two moments and the best epoch's copy.
    recipe.fixedBytes = qint64{767} << 20;
    recipe.bytesPerSample = 600 * size * size;
    return recipe;
}

Plan GenerateTask::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = ImageTask::draft(unlabelled(*data), settings, job);
    const DataFacts facts = factsOf(datasetOf(*plan.data));
    const int size = generatedSize(settings, facts);
    if (settings.part<ImageSettings>().size.value_or(size) != size) {
        plan.warnings << fill(tr("A generator's size is a power of two up to %1, so it is %2."),
                              largestGenerated, size);
    }
    plan.decide(
        "size", size,
        fill(tr("The images' typical longer side is %1 pixels, and a larger generator is much slower."),
             facts.typicalSide()));
    return plan;
}

std::unique_ptr<Trainer> GenerateTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    const Dataset all = withoutLabels(datasetOf(*plan.data));
    return std::make_unique<GeneratorTrainer>(examplesOf(all, all.classNames(), {}), all.exposure, plan, job,
                                              sink);
}

std::unique_ptr<Trainer> GenerateTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    QList<Example> examples;
    QJsonObject exposure;
    unpack(setup.material, examples, exposure);
    return std::make_unique<GeneratorTrainer>(examples, exposureFromJson(exposure), setup.plan, job,
                                              EventSink());
}

std::unique_ptr<Predictor> GenerateTask::openModel(const QByteArray& fileBytes,
                                                   const QString& /*device*/) const {
    return std::make_unique<ImageGenerator>(fileBytes);
}

} // namespace pupil
