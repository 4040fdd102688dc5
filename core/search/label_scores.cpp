#include "core/search/label_scores.h"

#include "core/search/ensemble_search.h"
#include "core/task/image_task.h"
#include "core/vision/vision_task.h"

namespace pupil {
namespace {

QStringList classesInUse(const Dataset& dataset) {
    QStringList names;
    for (const ClassInfo& info : dataset.classes) {
        names << QStringList(info.total() > 0 ? 1 : 0, info.name);
    }
    return names;
}

} // namespace

bool isWorthSearching(const Dataset& dataset, const EmbeddingConfig& config) {
    const EmbeddingConfig usual;
    const qsizetype classes = classesInUse(dataset).size();
    return config.model == usual.model && config.weights == usual.weights &&
           config.framing == usual.framing && dataset.annotationKind() == AnnotationKind::Classes &&
           classes >= 2 && classes <= classLimit && dataset.total() >= 4 * classes;
}

LabelScores searchedLabelScores(const Dataset& dataset, const QString& device, Job& job) {
    constexpr int mostForBalanced = 10'000;
    const Settings settings{
        .training = {.preset = dataset.total() > mostForBalanced ? Preset::Quick : Preset::Balanced},
        .machine = {.device = device}};
    const ModelCard labels{.classes = classesInUse(dataset),
                           .threshold = dataset.multiLabel ? std::optional(0.5) : std::nullopt,
                           .framing = VisionTask::framing(settings, factsOf(dataset), dataset.exposure)};
    Dataset all = dataset;
    std::ranges::for_each(all.items, [](Item& item) { item.split = Split::Train; });
    const QList<Example> examples = examplesOf(all, labels.classes, Split::Train);

    Budget budget(settings, examples, labels.framing, 0, job);
    EnsembleSearch search(all, examples, 0, labels, settings, budget, job, {});
    search.begin();
    search.grow(0);
    const Outputs heldOut =
        fitEnsemble(TapSource(all, device, job), search.card(), search.weights(), examples).heldOut;
    return {.classes = labels.classes, .scores = heldOut.logits, .rows = heldOut.rows};
}

} // namespace pupil
