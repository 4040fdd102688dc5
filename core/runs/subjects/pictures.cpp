#include "core/runs/subjects/pictures.h"

#include "core/dataset/readiness.h"
#include "core/records/snapshot.h"
#include "core/runs/kinds.h"
#include "core/runs/subjects/picture_run.h"
#include "core/tasks/images/held_out.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// Returns how many pictures had to move.
int keepInTraining(Dataset& dataset, const ModelCard& earlier) {
    int moved = 0;
    if (isMadeFrom(earlier, dataset)) {
        for (Item& item : dataset.items) {
            if (item.isUsed() && earlier.splits.value(item.path, Split::Test) == Split::Train) {
                moved += std::exchange(item.split, Split::Train) != Split::Train ? 1 : 0;
            }
        }
        dataset.recount();
    }
    return moved;
}

class PictureSubject : public FolderSubject {
public:
    using FolderSubject::FolderSubject;

    [[nodiscard]] TaskKind task() const override { return TaskKind::Images; }
    [[nodiscard]] Setup plan(TrainingConfig config) const override;
    [[nodiscard]] bool runsOnXla(const TrainingConfig& config) const override {
        return backboneOf(config).isPlain;
    }
    void fit(qint64 bytes, Setup& setup) const override { fitInto(bytes, setup); }

    [[nodiscard]] std::unique_ptr<NetworkTask> makeTask(const TrainingConfig& config, const Recipe& recipe,
                                                        Job& job, const EventSink& sink) const override {
        return std::make_unique<PictureRun>(dataset(), config, recipe, job, sink);
    }
    [[nodiscard]] Findings examine(const Model& model, const Outputs& known, Job& job) const override {
        const auto* classifier = std::get_if<Classifier>(&model);
        if (classifier == nullptr) {
            throw foreignModel();
        }
        const Outputs outputs = classifier->study(dataset(), Split::Valid, job, known);
        return {.outputs = outputs,
                .assessment = assess(outputs, dataset(), classifier->card(), Split::Valid)};
    }
};

Setup PictureSubject::plan(TrainingConfig config) const {
    Dataset own = dataset();
    const int moved = config.continues && QFileInfo::exists(config.weights)
                          ? keepInTraining(own, Classifier::open(config.weights).card())
                          : 0;
    Readiness readiness = checkReadiness(own);
    if (readiness.obstacle) {
        throw readiness.obstacle->about(own.root);
    }
    if (moved > 0) {
        readiness.warnings << fill(
            tr("Pictures that stay in training, because the model has already learnt from them: %1."), moved);
    }
    const Recipe recipe = makeRecipe(config, factsOf(own));
    requireLargeEnough(recipe.size, backboneOf(config));
    config.model = backboneOf(config).key;
    if (!config.isFromScratch() && config.weights != pretrainedWeights) {
        config.weights = QFileInfo(config.weights).absoluteFilePath();
    }
    config.size = recipe.size;
    config.progressive = recipe.earlySteps > 0;
    return {.subject = subjectOf(own), .config = config, .recipe = recipe, .warnings = readiness.warnings};
}

} // namespace

QString FolderSubject::fingerprint() const {
    return fingerprintOf(m_dataset);
}

QByteArray FolderSubject::snapshot(const QString& runPath) const {
    return snapshotOf(m_dataset, runPath);
}

void FolderSubject::requireUnchanged(Job& job) const {
    pupil::requireUnchanged(m_dataset, job);
}

SubjectPointer subjectOf(const Dataset& dataset, TaskKind task) {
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

DataFacts factsOf(const Dataset& dataset) {
    std::vector<int> sides;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            sides.push_back(std::max(item.size.width(), item.size.height()));
        }
    }
    if (sides.empty()) {
        return {};
    }
    const auto median = sides.begin() + std::ssize(sides) / 2;
    std::ranges::nth_element(sides, median);
    return {.trainingCount = dataset.count(Split::Train), .typicalSide = *median};
}

void fitInto(qint64 bytes, Setup& setup, std::optional<int> bytesPerPixel) {
    TrainingConfig& config = setup.config;
    const Backbone& backbone = backboneOf(config);
    // The program, and the weights with their gradients, their two moments and the best epoch's copy.
    const qint64 besidesPictures = (qint64{687} << 20) + 20 * backbone.parameters;
    const qint64 perPicture = qint64{bytesPerPixel.value_or(backbone.trainingBytesPerPixel)} *
                              setup.recipe.size * setup.recipe.size;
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
    config = withPreset(withTask(config, TaskKind::Images), config.preset);
    config.model = card.backbone;
    config.weights = modelPath;
    config.continues = true;
    config.head = card.head;
    config.size = card.framing.size;
    config.resize = card.framing.resize;
    config.threshold = card.threshold.value_or(config.threshold);
    config.freeze = false;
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
