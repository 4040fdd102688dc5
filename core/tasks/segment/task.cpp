#include "core/tasks/segment/task.h"

#include "core/annotations/masks.h"
#include "core/labels/masks/mask_export.h"
#include "core/task/snapshot.h"
#include "core/tasks/segment/backbone_trial.h"
#include "core/tasks/segment/design.h"
#include "core/tasks/segment/segmenter.h"
#include "core/tasks/segment/trainer.h"
#include "core/vision/dense/object_facts.h"
#include "core/vision/vision_task.h"

namespace pupil {
namespace {

SegmenterCard segmenterOf(const Plan& plan) {
    return segmenterCardFrom(plan.details["segmenter"]);
}

QList<BoxedExample> maskedExamples(const Dataset& dataset, const SegmenterCard& card, Split split) {
    QStringList classes = card.classes + dataset.classNames();
    classes.removeDuplicates();
    classes.removeIf([&](const QString& name) { return card.hasObjects && isBackground(name); });
    return boxedExamples(dataset, classes, [split](const Item& item) {
        return item.split == split && (split == Split::Train || item.isTruth());
    });
}

/// The backbone for scenes is several times slower and its maps are coarse, so it has to be clearly better.
void tryScenes(Plan& chosen, const Plan& draft, Job& job) {
    const SegmenterCard card = segmenterOf(draft);
    const Dataset& dataset = datasetOf(*draft.data);
    const QList<BoxedExample> examples = maskedExamples(dataset, card, Split::Train);
    if (examples.size() < 2) {
        return;
    }
    const auto errorWith = [&](const QString& backbone) {
        return pixelErrorWith(backbone, examples, card.classes.size(), card.framing.exposure, job);
    };
    constexpr double leastGain = 0.04;
    const double usual = errorWith(card.backbone);
    // Strokes keep away from outlines, so they do not show what coarse maps lose there.
    const double tolerable = draft.details["strokes"].toBool() ? 0.2 : leastGain;
    if (usual <= tolerable || !canFetch(backboneNamed(sceneBackbone), job)) {
        return;
    }
    const double other = errorWith(sceneBackbone);
    chosen.decide("model", other < usual - leastGain ? sceneBackbone : card.backbone,
                  fill(tr("On a few training images, the maps of %1 got %2 of each class's pixels wrong, and "
                          "those of %3 %4."),
                       backboneNamed(card.backbone).title, percentText(usual),
                       backboneNamed(sceneBackbone).title, percentText(other)));
}

} // namespace

SegmentTask::SegmentTask(AnnotationKind kind)
    : DenseTask({.key = kind == AnnotationKind::Masks ? segmentKey : instancesKey,
                 .title = kind == AnnotationKind::Masks ? QT_TR_NOOP("semantic segmentation")
                                                        : QT_TR_NOOP("instance segmentation"),
                 .learnsFrom = {kind},
                 .settings = denseSettings() + infoOn<SegmentSettings>(),
                 .ignoredSettings = {"continues", "patience", "keep", "tuning_pct"},
                 .measures = {kind == AnnotationKind::Masks ? measures::meanIou : measures::match50},
                 .crossValidates = true}) {}

Framing SegmentTask::inputFor(const Settings& settings, const DataFacts& facts,
                              const Exposure& exposure) const {
    return segmenterDesignFor(settings, facts, exposure).card.framing;
}

Augmentation SegmentTask::usualAugmentation() const {
    return usualForMasks;
}

Recipe SegmentTask::recipe(const Settings& settings, const DataFacts& facts) const {
    const SegmenterDesign design = segmenterDesignFor(settings, facts);
    return denseRecipe(settings, effortOf(design.card, facts),
                       qRound(std::min(facts.trainingCount * design.windowsPerImage, 1e9)))
        .recipe;
}

void SegmentTask::addCard(Plan& plan, const SegmenterCard& card, bool isTimed, Job& job) {
    const Dataset& dataset = datasetOf(*plan.data);
    const DataFacts facts = factsWithObjects(dataset);
    addRecipe(plan, effortOf(card, facts), maskedExamples(dataset, card, Split::Train), card.framing, isTimed,
              job);
    plan.recipe.tuningShare = 0;
    plan.details["segmenter"] = toJson(card);
    plan.details["strokes"] = facts.objects.areStrokes;
}

Plan SegmentTask::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = ImageTask::draft(data, settings, job);
    const Dataset& dataset = datasetOf(*data);
    SegmenterDesign design = segmenterDesignFor(settings, factsWithObjects(dataset), dataset.exposure);
    SegmenterCard& card = design.card;
    for (qsizetype label = 0; const MaskValue& value : maskValuesOf(dataset)) {
        if (const ClassInfo& info = dataset.classes[label++];
            info.count(Split::Train) > 0 && !(card.hasObjects && isBackground(info.name))) {
            card.classes << info.name;
            card.values << QList<MaskValue>(card.hasObjects ? 0 : 1, value);
        }
    }
    card.provenance = {.fingerprint = fingerprintOf(dataset), .splitRule = dataset.splitRule};
    decideFrom(plan, toJson(card), design.reasons);
    addCard(plan, card, false, job);
    return plan;
}

Plan SegmentTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan plan = fetchableDraft(data, settings, job);
    const Dataset& dataset = datasetOf(*data);
    if (segmenterDesignFor(settings, factsWithObjects(dataset)).mayTryScenes) {
        Plan chosen{.settings = settings};
        tryScenes(chosen, plan, job);
        plan = draft(data, chosen.settings, job);
        plan.choices = chosen.choices + plan.choices;
    }
    SegmenterCard card = segmenterOf(plan);
    if (!settings.part<AugmentSettings>().augmentation) {
        plan.choices += chooseMaskFlips(card, dataset);
    }
    plan.settings.setPart(AugmentSettings{.augmentation = card.augmentation});
    addCard(plan, card, true, job);
    return plan;
}

std::unique_ptr<Trainer> SegmentTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    const SegmenterCard card = segmenterOf(plan);
    const Dataset& dataset = datasetOf(*plan.data);
    return std::make_unique<SegmentTrainer>(plan, std::make_shared<SegmentationNetwork>(card),
                                            maskedExamples(dataset, card, Split::Train),
                                            maskedExamples(dataset, card, Split::Valid), job, sink);
}

std::unique_ptr<Trainer> SegmentTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    QList<BoxedExample> training;
    unpack(setup.material, training);
    return std::make_unique<SegmentTrainer>(setup.plan,
                                            std::make_shared<SegmentationNetwork>(segmenterOf(setup.plan)),
                                            training, QList<BoxedExample>(), job, EventSink());
}

QStringList SegmentTask::methods(const Plan& plan, FileNames /*names*/) const {
    const SegmenterCard card = segmenterOf(plan);
    return denseMethods(
               plan, card.framing, tr("a light decoder that joined it with the image's fine detail"),
               tr("cross-entropy and Dice loss over the annotated pixels") +
                   (plan.details["strokes"].toBool() ? tr(", and a gated CRF loss over all") : QString()))
           << QStringList(
                  card.hasObjects ? 1 : 0,
                  tr("It also learnt, by their absolute errors, how central each pixel lay and the way to "
                     "its object's centroid, by "
                     "which touching objects were parted. An object counted as found at an IoU of 0.5."));
}

std::unique_ptr<Predictor> SegmentTask::openModel(const QByteArray& fileBytes, const QString& device) const {
    return std::make_unique<Segmenter>(fileBytes, device);
}

} // namespace pupil
