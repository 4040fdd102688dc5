#include "core/tasks/images/image_task.h"

#include <ATen/CPUGeneratorImpl.h>

#include <limits>

namespace pupil {
namespace {

constexpr qint64 trainingCacheBytes = qint64{1024} << 20;
constexpr qint64 validationCacheBytes = qint64{256} << 20;

struct Snapshot {
    TensorMap weights;
    Adam::State optimiser;
    bool frozen = false;
};

ModelCard cardFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    ModelCard card{.backbone = backboneNamed(config.model).key,
                   .head = config.head,
                   .framing = {.size = recipe.size, .resize = config.resize},
                   .labelRule = dataset.labelRule};
    for (const ClassInfo& info : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            card.classes << info.name;
        }
    }
    for (const Item& item : dataset.items) {
        if (item.isLabelled()) {
            card.splits[item.path] = item.split;
        }
    }
    return card;
}

std::unique_ptr<ImageModel> startingModel(ModelCard card, const TrainingConfig& config, Job& job) {
    const QString path = config.weights == pretrainedWeights
                             ? fetchWeights(backboneNamed(config.model).weights, job)
                             : config.weights;
    job.report(tr("Building the model"));
    auto model = std::make_unique<ImageModel>(std::move(card));
    model->network().randomise(config.seed);
    if (!config.isFromScratch()) {
        try {
            model->network().loadBody(parseTensors(readTensorFile(path)).tensors);
        } catch (const Error& error) {
            throw error.about(path);
        }
    }
    model->moveTo(config.device);
    return model;
}

} // namespace

ImageTask::ImageTask(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job)
    : m_seed(config.seed), m_stepsPerEpoch(recipe.stepsPerEpoch),
      m_loaderThreads(std::max(1, config.loaderThreads.value_or(defaultLoaderThreads()))),
      m_model(startingModel(cardFor(dataset, config, recipe), config, job)),
      m_optimiser(m_model->network().parameterGroups(), config.weightDecay),
      m_training(examplesOf(dataset, m_model->card().classes, Split::Train),
                 Pipeline(m_model->card().framing, config.augmentation), trainingCacheBytes),
      m_validation(examplesOf(dataset, m_model->card().classes, Split::Valid),
                   Pipeline(m_model->card().framing), validationCacheBytes) {}

void ImageTask::beginPhase(bool frozen) {
    m_frozen = frozen;
    m_model->network().setFrozen(frozen);
    m_optimiser.reset();
}

StepResult ImageTask::step(const StepSettings& settings) {
    const Batch batch = batchFor(settings.step);
    // Running statistics start as a plain mean, or a short run would end with mostly their starting values.
    const Pass pass{.training = true,
                    .normMomentum = std::max(0.1, 1.0 / static_cast<double>(settings.step + 1)),
                    .random = at::detail::createCPUGenerator(
                        Random{m_seed, ~static_cast<std::uint64_t>(settings.step)}.next())};
    const at::Tensor logits = m_model->logits(batch.pictures, pass);
    const at::Tensor loss = at::cross_entropy_loss(logits, at::tensor(batch.labels).to(logits.device()));
    loss.backward();
    m_optimiser.step(settings);
    return {.loss = loss.item<double>(), .samples = static_cast<int>(batch.labels.size())};
}

Batch ImageTask::batchFor(qint64 step) {
    if (!m_batches || m_batches->position() != step) {
        m_batches = std::make_unique<Prefetcher<Batch>>(
            Prefetcher<Batch>::Plan{
                .first = step, .end = std::numeric_limits<qint64>::max(), .threads = m_loaderThreads},
            [this](qint64 number) { return m_training.trainingBatch(m_seed, number, m_stepsPerEpoch); });
    }
    return m_batches->take();
}

Metrics ImageTask::validate(Job& job) {
    m_evaluation = m_model->evaluate(m_validation, m_loaderThreads, job);
    return {.loss = m_evaluation.loss(), .accuracy = m_evaluation.accuracy()};
}

std::any ImageTask::snapshot() const {
    Snapshot snapshot{.optimiser = m_optimiser.state(), .frozen = m_frozen};
    for (const auto& [name, tensor] : m_model->network().state()) {
        snapshot.weights[name] = tensor.detach().clone();
    }
    return snapshot;
}

void ImageTask::restore(const std::any& snapshot) {
    const auto& earlier = std::any_cast<const Snapshot&>(snapshot);
    beginPhase(earlier.frozen);
    m_model->network().loadAll(earlier.weights);
    m_optimiser.restore(earlier.optimiser);
}

} // namespace pupil
