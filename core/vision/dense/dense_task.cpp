#include "core/vision/dense/dense_task.h"

#include "core/vision/dense/object_facts.h"
#include "core/vision/throughput.h"
#include "core/vision/vision_task.h"

#include <QFileInfo>

namespace pupil {
namespace {

double passesPerSecondFor(const Settings& settings, Job& job) {
    return speedOf(backboneNamed(Architecture().backbone), settings.machine.device, job);
}

} // namespace

QList<SettingInfo> DenseTask::denseSettings() {
    QList<SettingInfo> settings = infoOn<ImageSettings>() + infoOn<AugmentSettings>();
    settings.removeIf([](const SettingInfo& info) { return info.key == u"region" || info.key == u"resize"; });
    return settings;
}

DataOutline DenseTask::outline(const TrainingData& data, const Settings& settings, Job& job) const {
    DataOutline seen = ImageTask::outline(data, settings, job);
    seen.facts = factsWithObjects(datasetOf(data));
    seen.measure = info().measures.first();
    return seen;
}

void DenseTask::validate(const Settings& settings) const {
    const auto image = settings.part<ImageSettings>();
    requireWithin(tr("image size"), image.size, smallestTile, largestSize);
    requireWithin(tr("image height"), image.height, smallestTile, largestSize);
}

QString DenseTask::networkTitle(const Settings& settings) const {
    const QString model = settings.part<ImageSettings>().model;
    return model == automaticModel ? QString() : backboneNamed(model).title;
}

std::optional<double> DenseTask::trainingSpeed(const Plan& plan, Job& job) const {
    return trainingSpeedOf(backboneOf(plan.settings), plan.settings.machine, job);
}

std::optional<double> DenseTask::estimateSeconds(const Plan& plan, Job& job) const {
    constexpr double loadingAndSaving = 3;
    return loadingAndSaving + plan.details["work"].toDouble() / passesPerSecondFor(plan.settings, job);
}

void DenseTask::decideFrom(Plan& plan, const QJsonObject& card, const QList<PlanChoice>& reasons) {
    const Framing framing = framingFromJson(card);
    requireLargeEnough(std::min(framing.size, framing.rows()), backboneNamed(card["model"].toString()));
    if (QString& weights = plan.settings.training.weights;
        weights != noWeights && weights != pretrainedWeights) {
        weights = QFileInfo(weights).absoluteFilePath();
    }
    for (const PlanChoice& choice : reasons) {
        if (!card[choice.setting].isNull()) {
            plan.decide(choice.setting, card[choice.setting], choice.reason);
        }
    }
}

Plan DenseTask::fetchableDraft(const DataPointer& data, const Settings& settings, Job& job) const {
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
    return plan;
}

void DenseTask::addRecipe(Plan& plan, const DenseEffort& effort, const QList<BoxedExample>& training,
                          const Framing& framing, bool isTimed, Job& job) {
    for (const BoxedExample& example : training) {
        try {
            std::ignore = windowsIn(example.size, framing);
        } catch (const Error& error) {
            throw error.about(example.file);
        }
    }
    const auto windows =
        static_cast<int>(WindowSet(training, framing, {}, WindowSet::Empty::Some, 0).round({}).size());
    const Settings& settings = plan.settings;
    const DenseRecipe own = denseRecipe(
        settings, effort, windows,
        isTimed && settings.training.minutes ? passesPerSecondFor(settings, job) : usualPassesPerSecond);
    plan.recipe = own.recipe;
    plan.details = {
        {"views", own.views}, {"work", own.work}, {"pretrained", !settings.training.isFromScratch()}};
}

QStringList DenseTask::denseMethods(const Plan& plan, const Framing& framing, const QString& head,
                                    const QString& loss) {
    const Backbone& backbone = backboneOf(plan.settings);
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
        fill(tr("The network had a %1 backbone that began with %2, a feature pyramid, and %3."),
             backbone.title, weights == noWeights ? tr("random weights") : origin, head),
        fill(tr("It was trained with AdamW on %1, in batches of %2, with the augmentation %3."), loss,
             plan.recipe.batchSize,
             augmentationText(plan.settings.part<AugmentSettings>().augmentation.value_or(Augmentation())))};
    for (const Phase& phase : plan.recipe.phases) {
        sentences << fill(
            phase.frozen ? tr("The head was planned to take %1 steps on the frozen backbone's maps, at a "
                              "peak learning rate of %2.")
                         : tr("Backbone and head were planned to take %1 steps together, at peak "
                              "learning rates of %2."),
            phase.steps, rateText(phase.rates));
    }
    return sentences;
}

} // namespace pupil
