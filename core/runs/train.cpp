#include "core/runs/train.h"

#include "core/base/files.h"
#include "core/dataset/readiness.h"
#include "core/device/device.h"
#include "core/runs/solved_head.h"
#include "core/tasks/images/image_task.h"
#include "core/training/callbacks.h"
#include "core/training/run_folder.h"

#include <ATen/Parallel.h>

namespace pupil {
namespace {

/// A run with nothing left to choose.
struct Setup {
    TrainingConfig config;
    Recipe recipe;
    QStringList warnings;
};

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

/// Gives the task its solved head, and tells of it as of an epoch before the first.
Evaluation startSolved(ImageTask& task, const Dataset& dataset, const TrainingConfig& config, Job& job,
                       const EventSink& sink) {
    const double began = job.seconds();
    const SolvedHead head = solveHead(dataset, config, task.model().card(), job);
    task.setPlainHead(head.weights, head.biases);
    sink(EpochEvent{.frozen = true,
                    .trainLoss = head.training.loss(),
                    .valid = {.loss = head.validation.loss(), .accuracy = head.validation.accuracy()},
                    .seconds = job.seconds() - began});
    return head.validation;
}

Setup setUp(const Dataset& dataset, TrainingConfig config) {
    validate(config);
    const Readiness readiness = checkReadiness(dataset);
    if (readiness.obstacle) {
        throw readiness.obstacle->about(dataset.root);
    }
    static const int defaultThreads = at::get_num_threads();
    const Recipe recipe = makeRecipe(config, factsOf(dataset));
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
    return {.config = config, .recipe = recipe, .warnings = readiness.warnings};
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

TrainingResult trainClassifier(const Dataset& dataset, const TrainingConfig& config, const QString& runPath,
                               Job& job, const EventSink& sink) {
    const Setup setup = setUp(dataset, config);
    RunFolder run(runPath);
    ImageTask task(dataset, setup.config, setup.recipe, job);
    qint64 modelBytes = 0;
    for (const auto& [name, tensor] : task.model().network().state()) {
        modelBytes += static_cast<qint64>(tensor.nbytes());
    }
    run.begin(setup.config, modelBytes);
    const EventSink record = [&](const Event& event) {
        sink(event);
        if (const auto notice = run.log(event)) {
            sink(*notice);
        }
    };
    for (const QString& warning : setup.warnings) {
        record(NoticeEvent{warning});
    }
    record(StartEvent{.device = setup.config.device,
                      .epochs = setup.recipe.totalEpochs(),
                      .stepsPerEpoch = setup.recipe.stepsPerEpoch});

    const double began = job.seconds();
    Evaluation evaluation =
        setup.recipe.solvesHead ? startSolved(task, dataset, setup.config, job, record) : Evaluation();
    const double solved = job.seconds();
    FitResult fitted;
    std::optional<double> dataWait;
    if (setup.recipe.phases.empty()) {
        fitted.imagesPerSecond =
            (dataset.count(Split::Train) + dataset.count(Split::Valid)) / (solved - began);
    } else {
        NanGuard guard;
        Reporter reporter(record);
        fitted = fit(task, setup.recipe.phases, {&guard, &reporter}, job);
        evaluation = task.lastEvaluation();
        dataWait = task.secondsWaited() / (job.seconds() - solved);
    }

    job.report(tr("Saving the model"));
    const QByteArray bytes = task.model().toBytes();
    TrainingResult result{.classifier = Classifier(bytes),
                          .evaluation = evaluation,
                          .modelPath = run.modelPath(),
                          .device = setup.config.device,
                          .precision = setup.config.precision,
                          .fit = fitted,
                          .dataWait = dataWait};
    try {
        writeFile(result.modelPath, bytes);
    } catch (const Error& error) {
        result.saveError = error;
    }
    result.seconds = job.seconds();
    return result;
}

RateSearch findClassifierRate(const Dataset& dataset, const TrainingConfig& config, const RateSweep& sweep,
                              Job& job, const EventSink& sink) {
    // A solved head leaves the loss no room to fall, so the search starts from a random one.
    TrainingConfig unsolved = config;
    unsolved.head = config.head.value_or(Head::ConcatPool);
    const Setup setup = setUp(dataset, unsolved);
    ImageTask task(dataset, setup.config, setup.recipe, job);
    for (const QString& warning : setup.warnings) {
        sink(NoticeEvent{warning});
    }
    return findRate(task, setup.recipe.phases.front(), sweep, job, sink);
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
