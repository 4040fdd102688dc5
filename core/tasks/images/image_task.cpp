#include "core/tasks/images/image_task.h"

#include "core/imaging/shrink.h"

#include <ATen/CPUGeneratorImpl.h>

#include <limits>

namespace pupil {
namespace {

struct Snapshot {
    TensorMap weights;
    Adam::State optimiser;
    bool frozen = false;
};

ModelCard cardFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    ModelCard card{.backbone = backboneNamed(config.model).key,
                   .head = recipe.head,
                   .threshold = dataset.multiLabel ? std::optional(config.threshold) : std::nullopt,
                   .framing = {.size = recipe.size, .resize = config.resize},
                   .labelRule = dataset.labelRule};
    for (const ClassInfo& info : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            card.classes << info.name;
        }
    }
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            card.splits[item.path] = item.split;
        }
    }
    return card;
}

/// The budget is shared out by the number of pictures.
qint64 cacheBytesFor(Split split, const Dataset& dataset, const TrainingConfig& config) {
    return (qint64{config.cacheMegabytes} << 20) /
           (dataset.count(Split::Train) + dataset.count(Split::Valid)) * dataset.count(split);
}

at::Tensor classWeights(const Dataset& dataset) {
    std::vector<double> weights;
    for (const ClassInfo& info : dataset.classes) {
        if (info.count(Split::Train) > 0) {
            weights.push_back(balancingWeight(info, dataset));
        }
    }
    return at::tensor(weights).to(at::kFloat);
}

at::Tensor lossOf(const at::Tensor& logits, const Batch& batch, const ModelCard& card,
                  const at::Tensor& weights) {
    const at::Tensor targets = at::zeros(logits.sizes());
    auto cells = targets.accessor<float, 2>();
    for (int i = 0; i < batch.labels.size(); ++i) {
        for (const int label : batch.labels[i]) {
            cells[i][label] = 1;
        }
    }
    return card.threshold
               ? at::binary_cross_entropy_with_logits(logits, targets.to(logits.device()), {}, weights)
               : at::cross_entropy_loss(logits, targets.argmax(1).to(logits.device()), weights);
}

} // namespace

ImageTask::ImageTask(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job)
    : m_seed(config.seed), m_recipe(recipe), m_bfloat16(config.precision == Precision::Bf16),
      m_loaderThreads(std::max(1, config.loaderThreads.value_or(defaultLoaderThreads()))),
      m_model(ImageModel::starting(cardFor(dataset, config, recipe), config, job)),
      m_optimiser(m_model->network().parameterGroups(), config.weightDecay),
      m_training(examplesOf(dataset, m_model->card().classes, Split::Train),
                 Pipeline(m_model->card().framing, config.augmentation),
                 cacheBytesFor(Split::Train, dataset, config)),
      m_validation(examplesOf(dataset, m_model->card().classes, Split::Valid),
                   Pipeline(m_model->card().framing), cacheBytesFor(Split::Valid, dataset, config)) {
    if (config.balance) {
        m_classWeights = classWeights(dataset).to(at::Device(config.device.toStdString()));
    }
}

void ImageTask::setPlainHead(const cv::Mat& weights, const cv::Mat& biases) {
    const at::NoGradGuard noGradients;
    const TensorMap state = m_model->network().state();
    state.at("fc.weight").copy_(at::from_blob(weights.data, {weights.rows, weights.cols}));
    state.at("fc.bias").copy_(at::from_blob(biases.data, {biases.cols}));
}

double ImageTask::secondsWaited() const {
    return m_secondsWaited + (m_batches ? m_batches->secondsWaited() : 0);
}

void ImageTask::beginPhase(bool frozen) {
    m_frozen = frozen;
    m_model->network().setFrozen(frozen);
    m_optimiser.reset();
}

StepResult ImageTask::step(const StepSettings& settings) {
    const Batch batch = batchFor(settings.step);
    // Running statistics start as a plain mean, or a short run would end with mostly their starting values.
    // A solved head is right only for the statistics that its features were made with.
    const Pass pass{.training = true,
                    .fixedNorms = m_recipe.solvesHead,
                    .normMomentum = std::max(0.1, 1.0 / static_cast<double>(settings.step + 1)),
                    .random = at::detail::createCPUGenerator(
                        Random{m_seed, ~static_cast<std::uint64_t>(settings.step)}.next()),
                    .bfloat16 = m_bfloat16};
    const at::Tensor logits = m_model->logits(batch.pictures, pass);
    const at::Tensor loss = lossOf(logits, batch, m_model->card(), m_classWeights);
    loss.backward();
    m_optimiser.step(settings);
    return {.loss = loss.item<double>(), .samples = static_cast<int>(batch.labels.size())};
}

Batch ImageTask::makeBatch(qint64 step) {
    Batch batch = m_training.trainingBatch(m_seed, step, m_recipe.stepsPerEpoch);
    if (step < m_recipe.earlySteps) {
        for (cv::Mat& picture : batch.pictures) {
            picture = shrink(picture, {m_recipe.earlySize, m_recipe.earlySize});
        }
    }
    return batch;
}

Batch ImageTask::batchFor(qint64 step) {
    if (!m_batches || m_batches->position() != step) {
        m_batches = std::make_unique<Prefetcher<Batch>>(
            Prefetcher<Batch>::Plan{
                .first = step, .end = std::numeric_limits<qint64>::max(), .threads = m_loaderThreads},
            [this](qint64 number) { return makeBatch(number); });
    }
    return m_batches->take();
}

Metrics ImageTask::validate(Job& job) {
    Inference inference(*m_model);
    m_evaluation = inference.evaluate(m_validation, m_loaderThreads, job);
    m_secondsWaited += inference.secondsWaited();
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
