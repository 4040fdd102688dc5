#include "core/tasks/anomaly/task.h"

#include "core/dataset/normal_class.h"
#include "core/task/model_file.h"
#include "core/tasks/anomaly/anomaly_data.h"
#include "core/tasks/anomaly/normal_patches.h"
#include "core/tasks/anomaly/trainer.h"
#include "core/vision/review.h"

namespace pupil {
namespace {

constexpr int leastSideForPatches = 112;

QStringList anomalyClasses() {
    return {"normal", "anomaly"};
}

QString normalClassOf(const ModelCard& card) {
    return card.details["normal"].toString();
}

AnomalyData anomalyDataFor(const Dataset& dataset, const Settings& settings, Job& job) {
    return anomalyDataOf(dataset, settings.part<AnomalySettings>().normal, job);
}

QString alarmsText(const ClassEvaluation& answers) {
    if (answers.count(1) == 0) {
        return fill(tr("%1 of %2 normal images raise an alarm. There is no defect among them, so nothing "
                       "shows that the model catches any. Add some in a folder of their own."),
                    answers.count(0, 1), answers.total());
    }
    return fill(tr("%1 of %2 defects are caught, and %3 of %4 normal images raise an alarm."),
                answers.count(1, 1), answers.count(1), answers.count(0, 1), answers.count(0));
}

} // namespace

AnomalyTask::AnomalyTask()
    : VisionTask({.key = id,
                  .title = QT_TR_NOOP("anomaly detection"),
                  .learnsFrom = {AnnotationKind::Classes},
                  .settings = infoOn<ImageSettings>() + infoOn<AnomalySettings>(),
                  .ignoredSettings = stepSettings()}) {}

DataOutline AnomalyTask::outline(const TrainingData& data, const Settings& settings, Job& job) const {
    const auto [dataset, normal, readiness] = anomalyDataFor(datasetOf(data), settings, job);
    const bool hasDefects = std::ranges::any_of(dataset.classes, [&](const ClassInfo& info) {
        return info.name != normal && info.count(Split::Valid) > 0;
    });
    return {.readiness = readiness,
            .counts = dataset,
            .facts = factsOf(dataset),
            .measure = hasDefects ? measures::balancedAccuracy : measures::falseAlarmRate,
            .grouping = data.grouping(),
            .details = {{"normal", normal}}};
}

Plan AnomalyTask::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    const auto [dataset, normal, readiness] = anomalyDataFor(datasetOf(*data), settings, job);
    Plan small{.settings = settings};
    if (backboneOf(settings).patch > 0 && settings.part<ImageSettings>().model == automaticModel &&
        settings.training.preset != Preset::Best && factsOf(dataset).typicalSide() < leastSideForPatches) {
        small.decide("model", Architecture().backbone,
                     tr("The images are too small for a transformer's patches to tell much."));
    }
    Plan result = framed(dataset, small.settings, readiness);
    result.choices = small.choices + result.choices;
    result.settings.setPart(AnomalySettings{.normal = normal});
    if (settings.part<AnomalySettings>().normal.isEmpty()) {
        result.choices.append(
            {.setting = "normal",
             .value = normal,
             .reason = tr("It has a name for normal images, or is the only class to learn from.")});
    }
    return result;
}

const Backbone& AnomalyTask::automaticBackbone(const Settings& settings) const {
    // DINOv2's patches tell flaws best (Damm and others, 2024), but tiles of it would be very slow.
    const bool isAffordable =
        settings.training.preset == Preset::Balanced && !settings.part<ImageSettings>().tile;
    return isAffordable && isFreeToChoose(settings) ? backboneNamed("dinov2-small")
                                                    : VisionTask::automaticBackbone(settings);
}

int AnomalyTask::automaticSize(const Settings& settings, int side) const {
    // Whole patches, and 32 along a side, so that a small flaw fills one.
    const int patch = backboneOf(settings).patch;
    return patch > 0 ? patch * std::clamp(ceilDivide(2 * side, patch), 8, 32)
                     : VisionTask::automaticSize(settings, side);
}

Plan AnomalyTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan result = VisionTask::plan(data, settings, job);
    const auto given = settings.part<ImageSettings>();
    const Framing usual = cardOf(result).framing;
    if (!settings.training.minutes || given.size || given.tile || usual.height > 0) {
        return result;
    }
    const double share = 0.85 * 60 * *settings.training.minutes / estimateSeconds(result, job).value_or(1);
    constexpr int step = 28;
    if (const int size =
            std::max(2, static_cast<int>(usual.size * std::sqrt(std::min(share, 1.0))) / step) * step;
        share < 1 && size < usual.size) {
        result.settings = withJson(result.settings, {{"size", size}});
        result.choices.removeIf([](const PlanChoice& choice) { return choice.setting == u"size"; });
        result.choices.append({.setting = "size",
                               .value = toText(size),
                               .reason = fill(tr("There is no time for the usual %1 pixels."), usual.size)});
    }
    return result;
}

std::unique_ptr<Trainer> AnomalyTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    ModelCard card = cardOf(plan);
    card.classes = anomalyClasses();
    card.details = toJson(plan.settings.part<AnomalySettings>());
    return std::make_unique<AnomalyTrainer>(plan, card, job, sink);
}

qsizetype AnomalyTask::imagesToEmbed(const Dataset& /*dataset*/, const SplitCounts& counts,
                                     const Settings& /*settings*/, const Framing& framing,
                                     Job& /*job*/) const {
    return counts.count(Split::Valid) + std::min(counts.count(Split::Train), mostNormalImages(framing));
}

QStringList AnomalyTask::methods(const Plan& plan, FileNames names) const {
    return VisionTask::methods(plan, names)
           << fill(tr("Patch features of the class \"%1\" were stored in a memory of 2,048 entries chosen by "
                      "greedy k-centre selection, after PatchCore (Roth et al., 2022). An image's score was "
                      "the higher of two standardised log cosine distances: that of its farthest patch to "
                      "the memory, and that of its mean patch to the nearest cluster mean of the training "
                      "images'. The limit was the 95th percentile of leave-one-out training scores."),
                   plan.settings.part<AnomalySettings>().normal);
}

void AnomalyTask::readDetails(ModelCard& card, const QJsonValue& description) const {
    if (card.classes != anomalyClasses()) {
        throw damagedDescription();
    }
    card.details = {{"normal", description["normal"].toString()}};
}

QList<Example> AnomalyTask::examples(const Dataset& dataset, const ModelCard& card,
                                     std::optional<Split> split) const {
    const qsizetype normal = dataset.classNames().indexOf(normalClassIn(dataset, normalClassOf(card)));
    QList<Example> all = normal < 0 ? QList<Example>() : examplesOf(dataset, dataset.classNames(), split);
    for (Example& example : all) {
        example.labels = {example.labels.contains(normal) ? 0 : 1};
    }
    return all;
}

Error AnomalyTask::whyNoExamples(const Dataset& dataset, const ModelCard& card,
                                 std::optional<Split> only) const {
    if (!examples(dataset, card, {}).isEmpty()) {
        return VisionTask::whyNoExamples(dataset, card, only);
    }
    return Error(fill(tr("No class is named \"%1\", so it is not clear which images are normal."),
                      normalClassOf(card)),
                 tr("Give the normal images that label."), Error::Kind::Missing)
        .about(dataset.root);
}

Dataset AnomalyTask::labelled(Dataset dataset, const ModelCard& card) const {
    if (dataset.total() == 0) {
        dataset = withoutLabels(dataset);
        dataset.classes.first().name = normalClassOf(card);
    }
    return dataset;
}

bool AnomalyTask::leavesOut(const Item& stranger, const Dataset& dataset) const {
    return dataset.splitRule.byFolders && !stranger.splitFolder; // such as a mask
}

void AnomalyTask::amend(Assessment& assessment) const {
    assessment.countText = alarmsText;
    if (assessment.evaluation.count(1) == 0) {
        assessment.measure = measures::falseAlarmRate;
    }
}

void AnomalyTask::amend(Evaluation& evaluation, const Review& review) const {
    const ClassEvaluation& answers = review.evaluation();

    const std::optional<double> area = review.scores.classes[1].rocArea;
    QJsonObject metrics = evaluation.details.json["metrics"].toObject();
    metrics["roc_auc"] = area ? *area : QJsonValue();
    metrics["caught"] = answers.count(1, 1);
    metrics["missed"] = answers.count(1, 0);
    metrics["false_alarms"] = answers.count(0, 1);
    evaluation.details.json["metrics"] = metrics;
}

} // namespace pupil
