#include "core/search/label_scores.h"

#include "core/embeddings/calibration.h"
#include "core/search/ensemble_search.h"
#include "core/task/image_task.h"
#include "core/vectors/matrix.h"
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

/// Wrong labels blur the scores of other images, and shield each other. An image's own score never sees its
/// label.
QList<Example> withPlainErrorsFixed(QList<Example> examples, const Outputs& heldOut) {
    constexpr float plain = 0.7F;
    std::vector<float> chances(heldOut.logits.cols);
    for (Example& example : examples) {
        if (const int row = heldOut.rows.value(example.hash, -1); row >= 0) {
            soften(rowOf(heldOut.logits, row), 1, chances);
            example.labels = std::ranges::max(chances) > plain ? QList{largestAt(chances)} : example.labels;
        }
    }
    return examples;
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
    const TapSource source(all, device, job);
    Outputs heldOut = fitEnsemble(source, search.card(), search.weights(), examples).heldOut;
    if (!dataset.multiLabel) {
        heldOut =
            fitEnsemble(source, search.card(), search.weights(), withPlainErrorsFixed(examples, heldOut))
                .heldOut;
    }
    return {.classes = labels.classes, .scores = heldOut.logits, .rows = heldOut.rows};
}

} // namespace pupil
