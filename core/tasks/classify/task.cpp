#include "core/tasks/classify/task.h"

#include "core/task/data_source.h"
#include "core/task/model_file.h"
#include "core/tasks/classify/contrasts.h"
#include "core/tasks/classify/ensemble_trainer.h"
#include "core/tasks/classify/linear_probe.h"
#include "core/tasks/classify/recipe.h"
#include "core/tasks/classify/search.h"
#include "core/tasks/classify/trainer.h"
#include "core/vision/classifier.h"
#include "core/vision/held_out.h"
#include "core/vision/throughput.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// A run may start from one of Pupil's own models, to train it on or only for its backbone.
std::optional<ModelCard> startingModelOf(const TrainingSettings& training) {
    const bool isFile = !training.isFromScratch() && training.weights != pretrainedWeights &&
                        QFileInfo::exists(training.weights);
    try {
        return isFile ? std::optional(Classifier::open(training.weights).card()) : std::nullopt;
    } catch (const Error&) {
        return training.continues ? throw : std::nullopt;
    }
}

/// Fits the split and the exposure to such a model. Returns what to warn of.
QStringList followStartingModel(Dataset& dataset, const TrainingSettings& training, Job& job) {
    const std::optional<ModelCard> earlier = dataset.isSnapshot ? std::nullopt : startingModelOf(training);
    if (!earlier) {
        return {};
    }
    QStringList warnings = inherit(dataset, *earlier, job);
    const Exposure& learnt = earlier->framing.exposure;
    const Exposure proposed = training.continues ? std::exchange(dataset.exposure, learnt) : learnt;
    if (std::tie(proposed.range, proposed.ranges, proposed.channels) !=
        std::tie(learnt.range, learnt.ranges, learnt.channels)) {
        warnings << tr(
            "The images are read with the intensity range and the channels of the model that is trained on.");
    }
    return warnings;
}

} // namespace

ClassifyTask::ClassifyTask()
    : VisionTask(
          {.key = id,
           .title = QT_TR_NOOP("image classification"),
           .learnsFrom = {AnnotationKind::Classes, AnnotationKind::Number},
           .settings = infoOn<ImageSettings>() + infoOn<AugmentSettings>() + infoOn<ClassifySettings>(),
           .crossValidates = true}) {}

DataPointer ClassifyTask::load(DataSource& source, const Settings& settings) const {
    return settings.training.continues
               ? imageData(source.imagesFor(rulesOf(Classifier::open(settings.training.weights).card())))
               : VisionTask::load(source, settings);
}

DataOutline ClassifyTask::outline(const TrainingData& data, const Settings& settings, Job& job) const {
    DataOutline result = VisionTask::outline(data, settings, job);
    if (result.measure == measures::accuracy && settings.part<ClassifySettings>().balance) {
        result.measure = measures::balancedAccuracy;
    }
    return result;
}

bool ClassifyTask::heeds(const QString& key, const Settings& settings) const {
    static const QStringList notForTiles =
        stepSettings() + QStringList{"search",      "augment",         "head", "freeze_epochs", "freeze",
                                     "progressive", "label_smoothing", "mixup"};
    return !notForTiles.contains(key) || reading(settings) == Reading::Whole;
}

void ClassifyTask::validate(const Settings& settings) const {
    if (settings.training.continues && !settings.part<ClassifySettings>().head) {
        throw Error(tr("There is no model to continue."),
                    tr("Name its file and its head, or unset \"continues\"."));
    }
}

void ClassifyTask::leaveToPreset(Settings& settings) const {
    settings.editPart<ClassifySettings>([&](ClassifySettings& own) {
        own.head = settings.training.continues ? own.head : std::nullopt;
        own.freezeEpochs.reset();
        own.progressive.reset();
    });
}

Settings ClassifyTask::continuing(const Settings& given, const QString& modelPath) const {
    const ModelCard card = Classifier::open(modelPath).card();
    if (card.architecture().reading != Reading::Whole) {
        throw Error(tr("A model of tiles is fitted in one go, and cannot be trained on."),
                    tr("Train a new one."), Error::Kind::Unsupported)
            .about(modelPath);
    }
    Settings settings = withPreset(withTask(given, id), given.training.preset);
    const Framing& input = card.framing;
    settings.setPart(ImageSettings{.model = card.backbone,
                                   .size = input.size,
                                   .height = input.height > 0 ? std::optional(input.height) : std::nullopt,
                                   .resize = input.resize,
                                   .region = input.region});
    settings.editPart<ClassifySettings>([&](ClassifySettings& own) {
        own.head = card.head;
        own.threshold = card.threshold.value_or(own.threshold);
        own.freeze = false;
    });
    settings.editPart<AugmentSettings>(
        [&](AugmentSettings& own) { own.augmentation = own.augmentation.value_or(card.augmentation); });
    TrainingSettings& training = settings.training;
    training.weights = modelPath;
    training.continues = true;
    training.tuningShare = training.tuningShare > 0 ? training.tuningShare : TrainingSettings().tuningShare;
    training.rate.reset();
    return settings;
}

bool ClassifyTask::runsOnXla(const Settings& settings) const {
    return !searches(settings) && backboneOf(settings).isPlain && reading(settings) == Reading::Whole;
}

const Backbone& ClassifyTask::automaticBackbone(const Settings& settings) const {
    // Of those measured, MobileNetV3 trains on from a linear probe with the most accuracy for its time.
    const bool tunesProbe = settings.training.preset == Preset::Balanced &&
                            !settings.part<ClassifySettings>().head && reading(settings) == Reading::Whole;
    return tunesProbe && isFreeToChoose(settings) ? backboneNamed("mobilenetv3-large")
                                                  : VisionTask::automaticBackbone(settings);
}

Architecture ClassifyTask::architecture(const Settings& settings, int outputs) const {
    Architecture network = VisionTask::architecture(settings, outputs);
    network.head = network.reading == Reading::Whole ? headOf(settings) : network.head;
    return network;
}

Plan ClassifyTask::draft(const DataPointer& data, const Settings& settings, Job& job) const {
    Dataset dataset = datasetOf(*data);
    if (reading(settings) == Reading::Tiles && (dataset.isNumeric || settings.training.continues)) {
        throw Error(dataset.isNumeric ? tr("Tiles are for classes, and these labels are numbers.")
                                      : tr("A model of tiles is fitted in one go, and cannot be trained on."),
                    tr("Do without tiles, or train a new model of classes."), Error::Kind::Unsupported);
    }
    const QStringList warnings = followStartingModel(dataset, settings.training, job);
    Plan result = framed(dataset, settings, checkReadiness(dataset));
    result.warnings << warnings;
    if (searches(settings)) {
        // What the search finds goes into the details, so that the same settings search again.
        result.settings = settings;
        result.choices.clear();
        result.isOpen = true;
        return result;
    }
    result.isOpen =
        mayTest(settings) && !result.recipe.phases.empty() && !settings.part<AugmentSettings>().augmentation;
    if (!result.isOpen) {
        result.settings.setPart(AugmentSettings{.augmentation = settings.part<AugmentSettings>().orUsual()});
    }
    if (settings.training.continues && QFileInfo::exists(settings.training.weights)) {
        const Ensemble ensemble = ensembleFromJson(
            descriptionIn(parseMetadata(readTensorFile(settings.training.weights))).json["ensemble"]);
        result.details["ensemble"] = toJson(ensemble);
        if (!ensemble.isEmpty()) {
            reserveMemory(result.recipe, ensemble, ensemble, cardOf(result).framing);
        }
    }
    const bool beginsSmall = result.recipe.earlySteps > 0;
    result.decide("progressive", beginsSmall,
                  beginsSmall
                      ? tr("After a linear probe, the first epochs learn as much from half the pixels.")
                      : tr("Smaller images are only for the automatic epochs after a linear probe, with a "
                           "square input from 128 pixels."));
    result.details["early_size"] = earlySizeFor(framing(result.settings, {}).size);
    countTuningImages(result);
    return result;
}

Plan ClassifyTask::plan(const DataPointer& data, const Settings& settings, Job& job) const {
    Plan result = searches(settings) ? draft(data, settings, job) : VisionTask::plan(data, settings, job);
    result.details["exposure"] = toJson(exposureWithContrasts(result, job));
    return result;
}

Plan ClassifyTask::search(const Plan& plan, double began, Job& job, const EventSink& sink) const {
    return searchedPlan(plan, began, job, sink);
}

std::optional<double> ClassifyTask::trainingSpeed(const Plan& plan, Job& job) const {
    return trainingSpeedOf(backboneNamed(plan.details["tuned"].toString(backboneOf(plan.settings).key)),
                           plan.settings.machine, job);
}

std::optional<double> ClassifyTask::estimateSeconds(const Plan& plan, Job& job) const {
    return searches(plan.settings) ? secondsOfSearchedRun(plan, job) : VisionTask::estimateSeconds(plan, job);
}

QString ClassifyTask::networkTitle(const Settings& settings) const {
    const bool isOpen = searches(settings) && settings.part<ImageSettings>().model == automaticModel;
    return isOpen ? tr("Search") : VisionTask::networkTitle(settings);
}

std::unique_ptr<Trainer> ClassifyTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    if (plan.details.contains("tuned")) {
        return std::make_unique<BlendTrainer>(plan, datasetOfRun(plan), job, sink);
    }
    if (plan.details.contains("probe")) {
        return std::make_unique<EnsembleTrainer>(plan, job, sink);
    }
    return std::make_unique<ClassifyTrainer>(plan, datasetOfRun(plan), job, sink);
}

std::unique_ptr<Trainer> ClassifyTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    if (setup.plan.details.contains("tuned")) {
        return std::make_unique<BlendTrainer>(setup, job);
    }
    return std::make_unique<ClassifyTrainer>(setup, job);
}

qsizetype ClassifyTask::imagesToEmbed(const Dataset& dataset, const SplitCounts& /*counts*/,
                                      const Settings& settings, const Framing& framing, Job& job) const {
    return settings.training.continues
               ? 0
               : countUncached(imagesOfRun(dataset), embeddingFor(settings, framing), job);
}

std::optional<double> ClassifyTask::baseline(const Plan& plan) const {
    const Dataset& dataset = datasetOf(*plan.data);
    const auto size = [](const SplitCounts& counts) { return counts.total() - counts.count(Split::Test); };
    if (dataset.multiLabel || dataset.isNumeric) {
        return {};
    }
    if (plan.settings.part<ClassifySettings>().balance) {
        return 1.0 / static_cast<double>(std::ranges::count_if(dataset.classes, size));
    }
    return static_cast<double>(size(std::ranges::max(dataset.classes, {}, size))) / size(dataset);
}

Measure ClassifyTask::measureOf(const ModelCard& card) const {
    if (!card.givesOneClass()) {
        return card.scale ? measures::rmse : measures::f1;
    }
    return card.isBalanced ? measures::balancedAccuracy : measures::accuracy;
}

QList<Example> ClassifyTask::examples(const Dataset& dataset, const ModelCard& card,
                                      std::optional<Split> split) const {
    return card.scale ? numberedExamplesOf(dataset, split) : examplesOf(dataset, card.classes, split);
}

QStringList ClassifyTask::unknownLabels(const Dataset& dataset, const ModelCard& card) const {
    QSet<int> numbers;
    for (const Item& item : dataset.items) {
        numbers << (item.number ? item.labels.first() : -1);
    }
    QStringList unknown;
    for (int i = 0; i < dataset.classes.size(); ++i) {
        if (const ClassInfo& info = dataset.classes[i];
            info.total() > 0 && !(card.scale ? numbers.contains(i) : card.classes.contains(info.name))) {
            unknown << info.name;
        }
    }
    const QString sentence = card.scale ? tr("Left out because these labels are not numbers: %1.")
                                        : tr("Left out because the model has no such class: %1.");
    return unknown.isEmpty() ? QStringList() : QStringList{fill(sentence, quotedList(unknown))};
}

} // namespace pupil
