#include "core/runs/setup.h"

#include "core/dataset/readiness.h"
#include "core/device/doctor.h"
#include "core/tasks/images/classifier.h"
#include "core/tasks/images/held_out.h"
#include "core/team/launch.h"

#include <QFileInfo>

#include <ATen/Parallel.h>

namespace pupil {
namespace {

void requirePicturesForAll(const Setup& setup) {
    const int smallest = setup.dataset.count(Split::Train) / setup.recipe.stepsPerEpoch;
    if (const int workers = setup.config.workers;
        workers > 1 && !setup.recipe.phases.empty() && smallest < 2 * workers) {
        throw Error(fill(tr("A batch of %1 pictures cannot be shared by %2 workers, who need two each."),
                         smallest, workers),
                    tr("Use a larger batch, more pictures or fewer workers."));
    }
}

void settleOnMachine(Setup& setup, Job& job) {
    TrainingConfig& config = setup.config;
    const Placement placement = place(config.device, config.precision, job);
    config.device = placement.device.name;
    config.precision = placement.precision;
    setup.warnings << placement.warnings;
    setup.goesApart =
        job.team == nullptr && (config.workers > 1 || config.separate.value_or(placement.device.hasCrashed));
    if (setup.goesApart && !config.separate && config.workers == 1) {
        setup.warnings << fill(tr("%1 has crashed before, so this runs in a separate process."),
                               placement.device.title);
    }
    if (job.team == nullptr) {
        requireRoomFor(config.workers);
    }
    const int here = job.team != nullptr ? job.team->place().sizeHere : config.workers;
    config.threads = config.threads.value_or(threadsForEachOf(config.workers > 1 ? here : 0));
    at::set_num_threads(setup.goesApart ? threadsForEachOf(0) : *config.threads);
    if (config.device == "cpu") {
        fitInto(usableMemory() / 4 * 3 / here, setup);
    }
}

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

} // namespace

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

void fitInto(qint64 bytes, Setup& setup) {
    TrainingConfig& config = setup.config;
    constexpr qint64 besidesPictures = qint64{900} << 20; // the program, the weights and the optimiser
    const qint64 perPicture =
        qint64{backboneNamed(config.model).trainingBytesPerPixel} * setup.recipe.size * setup.recipe.size;
    const int share = (setup.recipe.batchSize + config.workers - 1) / config.workers;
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

Setup setUp(Dataset dataset, TrainingConfig config, Job& job) {
    config.workers = job.team != nullptr ? job.team->place().size : config.workers;
    validate(config);
    const int moved = config.continues && QFileInfo::exists(config.weights)
                          ? keepInTraining(dataset, Classifier::open(config.weights).card())
                          : 0;
    Readiness readiness = checkReadiness(dataset);
    if (readiness.obstacle) {
        throw readiness.obstacle->about(dataset.root);
    }
    if (moved > 0) {
        readiness.warnings << fill(
            tr("Pictures that stay in training, because the model has already learnt from them: %1."), moved);
    }
    std::ignore = threadsForEachOf(0); // before any run changes LibTorch's own choice
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
    if (!config.isFromScratch() && config.weights != pretrainedWeights) {
        config.weights = QFileInfo(config.weights).absoluteFilePath();
    }
    config.size = recipe.size;
    config.batchSize = recipe.batchSize;
    config.epochs = recipe.epochs > 0 ? std::optional(recipe.epochs) : std::nullopt;
    config.progressive = recipe.earlySteps > 0;
    config.rate = recipe.rate;
    Setup setup{.dataset = dataset, .config = config, .recipe = recipe, .warnings = readiness.warnings};
    requirePicturesForAll(setup);
    settleOnMachine(setup, job);
    return setup;
}

TrainingConfig continuing(TrainingConfig config, const QString& modelPath) {
    const ModelCard card = Classifier::open(modelPath).card();
    config = withPreset(config, config.preset);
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
