#include "core/tasks/detect/task.h"

#include "core/dataset/splitter.h"
#include "core/task/snapshot.h"
#include "core/tasks/detect/detector.h"
#include "core/tasks/detect/flips.h"
#include "core/tasks/detect/object_facts.h"
#include "core/tasks/detect/recipe.h"
#include "core/tasks/detect/settings.h"
#include "core/tasks/detect/trainer.h"
#include "core/vision/throughput.h"
#include "core/vision/vision_task.h"

#include <QFileInfo>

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

/// Names an image that would make too many tiles.
int windowCountOf(const QList<BoxedExample>& examples, const Framing& framing) {
    for (const BoxedExample& example : examples) {
        try {
            std::ignore = windowsIn(example.size, framing);
        } catch (const Error& error) {
            throw error.about(example.file);
        }
    }
    return WindowSet(examples, framing, {}, WindowSet::Empty::Some, 0).size();
}

double passesPerSecondFor(const Settings& settings, Job& job) {
    return speedOf(backboneNamed(Architecture().backbone), settings.machine.device, job);
}

void addRecipe(Plan& plan, const DetectorCard& card, double passesPerSecond, Job& job) {
    const DetectorExamples examples =
        detectorExamples(datasetOf(*plan.data), card, plan.settings.training.tuningShare, job);
    const DetectorRecipe own =
        detectorRecipe(plan.settings, card, windowCountOf(examples.training, card.framing), passesPerSecond);
    plan.recipe = own.recipe;
    plan.recipe.tuningShare = examples.tuning.isEmpty() ? 0 : own.recipe.tuningShare;
    plan.details = {{"detector", toJson(card)},
                    {"views", own.views},
                    {"work", own.work},
                    {"pretrained", !plan.settings.training.isFromScratch()}};
}

} // namespace

DetectTask::DetectTask()
    : ImageTask({.key = detectKey,
                 .title = QT_TR_NOOP("object detection"),
                 .learnsFrom = {AnnotationKind::Boxes},
                 .settings = detectorSettings(),
                 .ignoredSettings = {"continues"},
                 .measures = {measures::ap50},
                 .crossValidates = true}) {}

DataOutline DetectTask::outline(const TrainingData& data, const Settings& settings, Job& job) const {
    DataOutline seen = ImageTask::outline(data, settings, job);
    seen.facts = factsWithObjects(datasetOf(data));
    seen.measure = measures::ap50;
    return seen;
}

Framing DetectTask::inputFor(const Settings& settings, const DataFacts& facts,
                             const Exposure& exposure) const {
    return designFor(settings, facts, exposure).card.framing;
}

Augmentation DetectTask::usualAugmentation() const {
    return usualForObjects;
}

void DetectTask::validate(const Settings& settings) const {
    const auto image = settings.part<ImageSettings>();
    requireWithin(tr("image size"), image.size, smallestTile, largestSize);
    requireWithin(tr("image height"), image.height, smallestTile, largestSize);
}

QString DetectTask::networkTitle(const Settings& settings) const {
    const QString model = settings.part<ImageSettings>().model;
    return model == automaticModel ? QString() : backboneNamed(model).title;
}

Recipe DetectTask::recipe(const Settings& settings, const DataFacts& facts) const {
    const DetectorDesign design = designFor(settings, facts);
    const double windows = facts.trainingCount * (1 - settings.training.tuningShare) * design.windowsPerImage;
    return detectorRecipe(settings, design.card, qRound(std::min(windows, 1e9))).recipe;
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
    requireLargeEnough(std::min(card.framing.size, card.framing.rows()), backbone);
    if (QString& weights = plan.settings.training.weights;
        weights != noWeights && weights != pretrainedWeights) {
        weights = QFileInfo(weights).absoluteFilePath();
    }
    const QJsonObject chosen = toJson(card);
    for (const PlanChoice& choice : std::as_const(design.reasons)) {
        if (!chosen[choice.setting].isNull()) {
            plan.decide(choice.setting, chosen[choice.setting], choice.reason);
        }
    }
    plan.choices.append({.setting = "stride",
                         .value = toText(backbone.patch > 0 ? backbone.patch : card.stride),
                         .reason = backbone.patch > 0
                                       ? tr("The heat map has a cell for each of the backbone's patches.")
                                       : tr("A small object spans a few cells of the heat map.")});
    addRecipe(plan, card, usualPassesPerSecond, job);
    return plan;
}

Plan DetectTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = draft(data, settings, job);
    const Backbone& wanted = backboneOf(plan.settings);
    const Architecture plain;
    const Backbone& usual = backboneNamed(plain.backbone);
    if (settings.part<ImageSettings>().model == automaticModel && &wanted != &usual &&
        !canFetch(wanted, job) && canFetch(usual, job)) {
        const QString reason = fill(tr("The weights of %1 cannot be downloaded, so this run uses %2."),
                                    wanted.title, usual.title);
        Plan changed{.settings = settings};
        changed.decide("model", usual.key, reason);
        plan = draft(data, changed.settings, job);
        plan.choices = changed.choices + plan.choices;
        plan.warnings << reason;
    }
    DetectorCard card = detectorCardFrom(plan.details.value("detector"));
    if (!settings.part<AugmentSettings>().augmentation && settings.training.weights == pretrainedWeights) {
        plan.choices += chooseFlips(card, datasetOf(*data), job);
    }
    plan.settings.setPart(AugmentSettings{.augmentation = card.augmentation});
    addRecipe(plan, card,
              settings.training.minutes ? passesPerSecondFor(settings, job) : usualPassesPerSecond, job);
    return plan;
}

std::unique_ptr<Trainer> DetectTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    const DetectorCard card = detectorCardFrom(plan.details["detector"]);
    return std::make_unique<DetectTrainer>(
        plan, detectorExamples(datasetOf(*plan.data), card, plan.recipe.tuningShare, job), job, sink);
}

std::unique_ptr<Trainer> DetectTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    DetectorExamples examples;
    unpack(setup.material, examples.training);
    return std::make_unique<DetectTrainer>(setup.plan, examples, job, EventSink());
}

std::optional<double> DetectTask::estimateSeconds(const Plan& plan, Job& job) const {
    constexpr double loadingAndSaving = 3;
    return loadingAndSaving + plan.details["work"].toDouble() / passesPerSecondFor(plan.settings, job);
}

QStringList DetectTask::methods(const Plan& plan, FileNames /*names*/) const {
    const DetectorCard card = detectorCardFrom(plan.details["detector"]);
    const Framing& framing = card.framing;
    const Backbone& backbone = backboneNamed(card.backbone);
    const QString& weights = plan.settings.training.weights;
    const QString origin = weights == pretrainedWeights
                               ? fill(tr("the pretrained weights %1"), backbone.weights.repository)
                               : tr("weights from a file");
    QStringList sentences{
        framing.tile > 0
            ? fill(tr("Images were cut into tiles %1 pixels wide that overlapped by at least %2, and each "
                      "was scaled to %3 × %4 pixels."),
                   framing.tile, framing.overlap, framing.size, framing.rows())
            : fill(tr("Images were scaled and padded to %1 × %2 pixels."), framing.size, framing.rows()),
        fill(tr("The detector had a %1 backbone that began with %2, a feature pyramid, and a dense head that "
                "gave each "
                "cell a box and a score for each class."),
             backbone.title, weights == noWeights ? tr("random weights") : origin),
        fill(tr("It was trained with AdamW on GIoU and quality focal loss, in batches of %1, with the "
                "augmentation %2."),
             plan.recipe.batchSize, augmentationText(card.augmentation))};
    for (const Phase& phase : plan.recipe.phases) {
        sentences << fill(
            phase.frozen ? tr("The head was planned to take %1 steps on the frozen backbone's maps, at a "
                              "peak learning rate of %2.")
                         : tr("Backbone and head were planned to take %1 steps together, at peak "
                              "learning rates of %2."),
            phase.steps, rateText(phase.rates));
    }
    return sentences << tr(
               "The score threshold was chosen on training images, and average precision was computed as "
               "in the COCO benchmark, with no limit on the detections in an image.");
}

std::unique_ptr<Predictor> DetectTask::openModel(const QByteArray& fileBytes, const QString& device) const {
    return std::make_unique<Detector>(fileBytes, device);
}

} // namespace pupil
