#include "core/runs/setup.h"

#include "core/dataset/readiness.h"
#include "core/device/device.h"
#include "core/tasks/images/classifier.h"
#include "core/tasks/images/held_out.h"

#include <QFileInfo>

#include <ATen/Parallel.h>

namespace pupil {
namespace {

/// A card that runs out of memory throws, but the system kills a process that fills its main memory.
void requireMemory(const TrainingConfig& config, const Recipe& recipe) {
    const qint64 perPicture =
        qint64{backboneNamed(config.model).trainingBytesPerPixel} * recipe.size * recipe.size;
    const qint64 needed = perPicture * recipe.batchSize;
    if (config.device == "cpu" && !recipe.phases.empty() && needed > physicalMemory()) {
        throw Error(fill(tr("A batch of %1 pictures of size %2 needs about %3 GB of memory, and this machine "
                            "has %4 GB."),
                         recipe.batchSize, recipe.size, needed >> 30, physicalMemory() >> 30),
                    tr("Lower the batch size or the picture size."));
    }
}

Precision precisionOn(const Device& device, Precision wanted) {
    if (wanted == Precision::Bf16 && !device.hasBfloat16) {
        throw Error(
            fill(tr("The device %1 has no bf16 arithmetic, and imitating it would be slow."), device.name),
            tr("Choose the precision auto or fp32."));
    }
    return wanted == Precision::Auto ? Precision::Fp32 : wanted;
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

Setup setUp(Dataset dataset, TrainingConfig config) {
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
    static const int defaultThreads = at::get_num_threads();
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
    if (!config.isFromScratch() && config.weights != pretrainedWeights) {
        config.weights = QFileInfo(config.weights).absoluteFilePath();
    }
    config.size = recipe.size;
    config.batchSize = recipe.batchSize;
    config.epochs = recipe.epochs > 0 ? std::optional(recipe.epochs) : std::nullopt;
    config.progressive = recipe.earlySteps > 0;
    config.rate = recipe.rate;
    const Device device = chooseDevice(config.device, listDevices());
    config.device = device.name;
    config.precision = precisionOn(device, config.precision);
    config.threads = config.threads.value_or(defaultThreads);
    requireMemory(config, recipe);
    at::set_num_threads(*config.threads);
    return {.dataset = dataset, .config = config, .recipe = recipe, .warnings = readiness.warnings};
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
