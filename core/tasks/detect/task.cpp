#include "core/tasks/detect/task.h"

#include "core/dataset/splitter.h"
#include "core/task/snapshot.h"
#include "core/tasks/detect/design.h"
#include "core/tasks/detect/detector.h"
#include "core/tasks/detect/flips.h"
#include "core/tasks/detect/settings.h"
#include "core/tasks/detect/trainer.h"
#include "core/vision/dense/object_facts.h"

namespace pupil {
namespace {

/// The threshold and the epoch are chosen on tuning images, unless they would be too few to tell. They have
/// only classes that the others teach.
DetectorExamples detectorExamples(Dataset dataset, const DetectorCard& card, double tuningShare, Job& job) {
    constexpr int fewestToTune = 3;
    constexpr double mostToTune = 100;
    holdBackForTuning(dataset, std::min(tuningShare, mostToTune / dataset.count(Split::Train)), job);
    const bool tunes = std::ranges::count_if(dataset.items, [](const Item& item) {
                           return item.tunes && item.isTruth() && !item.boxes.isEmpty();
                       }) >= fewestToTune;
    QStringList classes = card.classes + dataset.classNames();
    classes.removeDuplicates();
    const auto those = [&](const auto& condition) { return boxedExamples(dataset, classes, condition); };
    return {.training =
                those([&](const Item& item) { return item.split == Split::Train && !(tunes && item.tunes); }),
            .tuning = those([&](const Item& item) { return tunes && item.tunes && item.isTruth(); }),
            .validation =
                those([](const Item& item) { return item.split == Split::Valid && item.isTruth(); })};
}

} // namespace

DetectTask::DetectTask()
    : DenseTask({.key = detectKey,
                 .title = QT_TR_NOOP("object detection"),
                 .learnsFrom = {AnnotationKind::Boxes},
                 .settings = denseSettings(),
                 .ignoredSettings = {"continues"},
                 .measures = {measures::ap50},
                 .crossValidates = true}) {}

Framing DetectTask::inputFor(const Settings& settings, const DataFacts& facts,
                             const Exposure& exposure) const {
    return designFor(settings, facts, exposure).card.framing;
}

Augmentation DetectTask::usualAugmentation() const {
    return usualForObjects;
}

Recipe DetectTask::recipe(const Settings& settings, const DataFacts& facts) const {
    const DetectorDesign design = designFor(settings, facts);
    const double windows = facts.trainingCount * (1 - settings.training.tuningShare) * design.windowsPerImage;
    return denseRecipe(settings, effortOf(design.card), qRound(std::min(windows, 1e9))).recipe;
}

void DetectTask::addCard(Plan& plan, const DetectorCard& card, bool isTimed, Job& job) {
    const DetectorExamples examples =
        detectorExamples(datasetOf(*plan.data), card, plan.settings.training.tuningShare, job);
    addRecipe(plan, effortOf(card), examples.training, card.framing, isTimed, job);
    plan.recipe.tuningShare = examples.tuning.isEmpty() ? 0 : plan.recipe.tuningShare;
    plan.details["detector"] = toJson(card);
}

Plan DetectTask::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = ImageTask::draft(data, settings, job);
    const Dataset& dataset = datasetOf(*data);
    DetectorDesign design = designFor(settings, factsWithObjects(dataset), dataset.exposure);
    DetectorCard& card = design.card;
    for (const ClassInfo& info : dataset.classes) {
        card.classes << QStringList(info.count(Split::Train) > 0 ? 1 : 0, info.name);
    }
    card.repeatIou = repeatIouFor(dataset);
    card.provenance = {.fingerprint = fingerprintOf(dataset), .splitRule = dataset.splitRule};
    const Backbone& backbone = backboneNamed(card.backbone);
    decideFrom(plan, toJson(card), design.reasons);
    plan.choices.append({.setting = "stride",
                         .value = toText(backbone.patch > 0 ? backbone.patch : card.stride),
                         .reason = backbone.patch > 0
                                       ? tr("The heat map has a cell for each of the backbone's patches.")
                                       : tr("A small object spans a few cells of the heat map.")});
    addCard(plan, card, false, job);
    return plan;
}

Plan DetectTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = fetchableDraft(data, settings, job);
    DetectorCard card = detectorCardFrom(plan.details.value("detector"));
    if (!settings.part<AugmentSettings>().augmentation && settings.training.weights == pretrainedWeights) {
        plan.choices += chooseFlips(card, datasetOf(*data), job);
    }
    plan.settings.setPart(AugmentSettings{.augmentation = card.augmentation});
    addCard(plan, card, true, job);
    return plan;
}

std::unique_ptr<Trainer> DetectTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    const DetectorCard card = detectorCardFrom(plan.details["detector"]);
    return std::make_unique<DetectTrainer>(
        plan, std::make_shared<DetectionNetwork>(card),
        detectorExamples(datasetOf(*plan.data), card, plan.recipe.tuningShare, job), job, sink);
}

std::unique_ptr<Trainer> DetectTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    DetectorExamples examples;
    unpack(setup.material, examples.training);
    return std::make_unique<DetectTrainer>(
        setup.plan, std::make_shared<DetectionNetwork>(detectorCardFrom(setup.plan.details["detector"])),
        examples, job, EventSink());
}

QStringList DetectTask::methods(const Plan& plan, FileNames /*names*/) const {
    const DetectorCard card = detectorCardFrom(plan.details["detector"]);
    return denseMethods(plan, card.framing,
                        tr("a dense head that gave each cell a box and a score for each class"),
                        tr("GIoU and quality focal loss"))
           << tr("The score threshold was chosen on training images, and average precision was computed as "
                 "in the COCO benchmark, with no limit on the detections in an image.");
}

std::unique_ptr<Predictor> DetectTask::openModel(const QByteArray& fileBytes, const QString& device) const {
    return std::make_unique<Detector>(fileBytes, device);
}

} // namespace pupil
