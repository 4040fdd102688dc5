#include "core/runs/subjects/pictures.h"

#include "core/dataset/dealer.h"
#include "core/dataset/relations.h"
#include "core/records/snapshot.h"
#include "core/runs/contrasts.h"
#include "core/runs/kinds.h"
#include "core/runs/subjects/picture_run.h"
#include "core/tasks/images/held_out.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// A run may start from one of Pupil's own models, to train it on or only for its backbone.
std::optional<ModelCard> startingModelOf(const TrainingConfig& config) {
    const bool isFile =
        !config.isFromScratch() && config.weights != pretrainedWeights && QFileInfo::exists(config.weights);
    try {
        return isFile ? std::optional(Classifier::open(config.weights).card()) : std::nullopt;
    } catch (const Error&) {
        return config.continues ? throw : std::nullopt;
    }
}

/// Before any long work, and with the name of a picture that does not fit.
void requireFramable(const Dataset& dataset, const Framing& framing) {
    qint64 tiles = 0;
    for (const Item& item : dataset.items) {
        try {
            if (item.isUsed() && framing.needsAllPixels()) {
                std::ignore = regionIn(framing.region, item.size);
                tiles += framing.tile > 0 ? framing.tilesIn(item.size).size() : 0;
            }
        } catch (const Error& error) {
            throw error.about(dataset.fileOf(item));
        }
    }
    if (constexpr qint64 limit = 500'000; tiles > limit) {
        throw Error(fill(tr("The pictures would make %1 tiles, over the limit of %2."), tiles, limit),
                    tr("Use larger tiles, a smaller region or fewer pictures."))
            .about(dataset.root);
    }
}

void requireFitForTiles(const Dataset& dataset, const TrainingConfig& config) {
    if (config.tile && (dataset.isNumeric || config.continues)) {
        throw Error(dataset.isNumeric ? tr("Tiles are for classes, and these labels are numbers.")
                                      : tr("A model of tiles is solved in one go, and cannot be trained on."),
                    tr("Do without tiles, or train a new model of classes."));
    }
}

} // namespace

bool PictureSubject::runsOnXla(const TrainingConfig& config) const {
    return backboneOf(config).isPlain && config.reading() == Reading::Whole;
}

void PictureSubject::fit(qint64 bytes, Setup& setup) const {
    fitInto(bytes, setup, backboneOf(setup.config).trainingBytesPerPixel * dataset().exposure.passes());
}

std::unique_ptr<NetworkTask> PictureSubject::makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                      Job& job, const EventSink& sink) const {
    return std::make_unique<PictureRun>(withContrasts(dataset(), config, recipe, job), config, recipe, job,
                                        sink);
}

Findings PictureSubject::examine(const Model& model, const Outputs& known, Job& job) const {
    const auto* classifier = std::get_if<Classifier>(&model);
    if (classifier == nullptr) {
        throw foreignModel();
    }
    const Outputs outputs = classifier->study(dataset(), Split::Valid, job, known);
    return {.outputs = outputs, .assessment = assess(outputs, dataset(), classifier->card(), Split::Valid)};
}

Setup PictureSubject::plan(TrainingConfig config) const {
    Dataset own = dataset();
    requireFitForTiles(own, config);
    QStringList warnings;
    if (const std::optional<ModelCard> earlier = own.isSnapshot ? std::nullopt : startingModelOf(config)) {
        Job job;
        warnings << inherit(own, *earlier, job);
        const Exposure& learnt = earlier->framing.exposure;
        const Exposure proposed = config.continues ? std::exchange(own.exposure, learnt) : learnt;
        if (std::tie(proposed.range, proposed.ranges, proposed.channels) !=
            std::tie(learnt.range, learnt.ranges, learnt.channels)) {
            warnings << tr("The pictures are read with the intensity range and the channels of the model "
                           "that is trained on.");
        }
    }
    Readiness readiness = checkReadiness(own);
    readiness.warnings << warnings;
    return planWith(own, config, readiness);
}

Setup PictureSubject::planWith(const Dataset& dataset, TrainingConfig config,
                               const Readiness& readiness) const {
    if (readiness.obstacle) {
        throw readiness.obstacle->about(dataset.root);
    }
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
    const Framing framing = framingOf(config, recipe, dataset.exposure);
    requireLargeEnough(std::min(framing.size, framing.rows()), backboneOf(config));
    if (config.reading() != Reading::Whole) {
        requireWithin(tr("input's shorter side"), std::min(framing.size, framing.rows()), smallestTile,
                      largestSize);
    }
    requireFramable(dataset, framing);
    config.model = backboneOf(config).key;
    if (!config.isFromScratch() && config.weights != pretrainedWeights) {
        config.weights = QFileInfo(config.weights).absoluteFilePath();
    }
    config.size = recipe.size;
    config.height = recipe.height > 0 ? std::optional(recipe.height) : std::nullopt;
    config.progressive = recipe.earlySteps > 0;
    return {.subject = subjectOf(withTuningImages(dataset, config, recipe), task()),
            .config = config,
            .recipe = recipe,
            .warnings = readiness.warnings};
}

QString FolderSubject::fingerprint() const {
    return fingerprintOf(m_dataset);
}

QString FolderSubject::grouping() const {
    return groupingText(m_dataset);
}

QByteArray FolderSubject::snapshot(const QString& runPath) const {
    return snapshotOf(m_dataset, runPath);
}

void FolderSubject::requireUnchanged(Job& job) const {
    pupil::requireUnchanged(m_dataset, job);
}

SubjectPointer subjectOf(const Dataset& dataset, TaskKind task) {
    if (task == TaskKind::Anomaly) {
        return anomalySubject(dataset);
    }
    return task == TaskKind::Generate ? generationSubject(dataset)
                                      : std::make_shared<PictureSubject>(dataset);
}

Kind pictureKind() {
    return {.read = [](const QString& runPath, Job& /*job*/) { return subjectOf(readSnapshot(runPath)); },
            .join = [](const Invitation& invitation, Job& job) -> std::unique_ptr<NetworkTask> {
                return std::make_unique<ImageTask>(invitation, job);
            },
            .open = [](const QByteArray& bytes, const QString& device) -> Model {
                return Classifier(bytes, device);
            }};
}

Dataset withTuningImages(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    Dataset tuned = dataset;
    if (const double share = tuningShareOf(config, recipe); share > 0) {
        Job job;
        holdBackForTuning(tuned, share, job);
    }
    const qsizetype rest =
        dataset.count(Split::Train) -
        std::ranges::count_if(tuned.items, [](const Item& item) { return item.tunes && item.isUsed(); });
    return fillsBatches(rest, config, recipe) ? tuned : dataset;
}

DataFacts factsOf(const Dataset& dataset) {
    std::vector<QSize> sizes;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            sizes.push_back(item.size);
        }
    }
    if (sizes.empty()) {
        return {};
    }
    const auto longerSide = [](QSize size) { return std::max(size.width(), size.height()); };
    const auto median = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, median, {}, longerSide);
    return {.trainingCount = dataset.count(Split::Train),
            .typicalSide = longerSide(*median),
            .typicalSize = *median};
}

void fitInto(qint64 bytes, Setup& setup, std::optional<int> bytesPerPixel) {
    TrainingConfig& config = setup.config;
    const Backbone& backbone = backboneOf(config);
    // The program, and the weights with their gradients, their two moments and the best epoch's copy.
    const qint64 besidesPictures = (qint64{687} << 20) + 20 * backbone.parameters;
    const qint64 perPicture =
        qint64{bytesPerPixel.value_or(backbone.trainingBytesPerPixel)} * setup.recipe.pixels();
    const int share = ceilDivide(setup.recipe.batchSize, config.workers);
    const int wanted = std::min(share, config.microBatch.value_or(share));
    const qint64 fitting = (bytes - besidesPictures) / perPicture;
    if (setup.recipe.phases.empty() || fitting >= wanted) {
        return;
    }
    const auto gigabytes = [](qint64 amount) {
        return QString::number(static_cast<double>(amount) / (1 << 30), 'f', 1);
    };
    const QString need =
        tr("%1 pictures of size %2 at a time need about %3 GB of memory, and there are %4 GB to spare.");
    if (fitting < 2) {
        throw Error(
            fill(need, 2, setup.recipe.size, gigabytes(besidesPictures + 2 * perPicture), gigabytes(bytes)),
            tr("Choose a smaller picture size or model, or fewer workers."));
    }
    config.microBatch = static_cast<int>(fitting);
    setup.warnings
        << fill(need, wanted, setup.recipe.size, gigabytes(besidesPictures + wanted * perPicture),
                gigabytes(bytes)) +
               u' ' +
               fill(tr("Each batch goes through in parts of up to %1, whose gradients are added up."),
                    fitting);
}

TrainingConfig continuing(TrainingConfig config, const QString& modelPath) {
    const ModelCard card = Classifier::open(modelPath).card();
    if (card.architecture().reading != Reading::Whole) {
        throw Error(tr("A model of tiles or of anomalies is solved in one go, and cannot be trained on."),
                    tr("Train a new one."))
            .about(modelPath);
    }
    config = withPreset(withTask(config, TaskKind::Images), config.preset);
    config.model = card.backbone;
    config.weights = modelPath;
    config.continues = true;
    config.head = card.head;
    config.size = card.framing.size;
    config.height = card.framing.height > 0 ? std::optional(card.framing.height) : std::nullopt;
    config.resize = card.framing.resize;
    config.region = card.framing.region;
    config.tile.reset();
    config.threshold = card.threshold.value_or(config.threshold);
    config.freeze = false;
    config.tuningShare = config.tuningShare > 0 ? config.tuningShare : TrainingConfig().tuningShare;
    config.rate.reset();
    return config;
}

TrainingConfig sampleConfig() {
    return {.weights = noWeights,
            .size = 64,
            .augmentation = valueOf(augmentationPresets, "top-down", {}),
            .epochs = 10,
            .rate = RateRange{.low = 1e-3, .high = 1e-3},
            .schedule = Schedule::OneCycle};
}

} // namespace pupil
