#include "core/tasks/images/image_task.h"

#include "core/imaging/shrink.h"
#include "core/vectors/matrix.h"

#include <ATen/CPUGeneratorImpl.h>

#include <limits>
#include <ranges>

namespace pupil {
namespace {

const std::string optimiserPrefix = std::string(checkpointPrefix) + "optimiser.";
const std::string frozenName = std::string(checkpointPrefix) + "frozen";

ModelCard cardFor(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe) {
    ModelCard card{.backbone = backboneNamed(config.model).key,
                   .head = recipe.head,
                   .threshold = dataset.multiLabel ? std::optional(config.threshold) : std::nullopt,
                   .framing = {.size = recipe.size, .resize = config.resize},
                   .augmentation = config.augmentation,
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

/// For each picture and class, the probability that the model should give.
at::Tensor targetsOf(const Batch& batch, const ModelCard& card, double smoothing) {
    at::Tensor targets = at::zeros({batch.labels.size(), card.classes.size()});
    auto cells = targets.accessor<float, 2>();
    for (int i = 0; i < batch.labels.size(); ++i) {
        const auto own = static_cast<float>(batch.ownShares.value(i, 1));
        for (const int label : batch.labels[i]) {
            cells[i][label] += own;
        }
        for (const int label : batch.labels[(i + 1) % batch.labels.size()]) {
            cells[i][label] += 1 - own;
        }
    }
    return targets * (1 - smoothing) +
           smoothing / static_cast<double>(card.threshold ? 2 : card.classes.size());
}

at::Tensor lossOf(const at::Tensor& logits, const at::Tensor& targets, bool multiLabel,
                  const at::Tensor& weights) {
    if (multiLabel) {
        return at::binary_cross_entropy_with_logits(logits, targets, {}, weights);
    }
    const at::Tensor weighted = weights.defined() ? targets * weights : targets;
    return -(weighted * logits.log_softmax(1)).sum() / weighted.sum();
}

} // namespace

ImageTask::ImageTask(const Dataset& dataset, const TrainingConfig& config, const Recipe& recipe, Job& job)
    : m_config(config), m_recipe(recipe),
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
    // A solved head, also a continued one, is right only for the statistics that its features were made with.
    const Pass pass{.training = true,
                    .fixedNorms = m_recipe.solvesHead || (m_config.continues && m_recipe.head == Head::Plain),
                    .normMomentum =
                        std::max(0.1, m_config.continues ? 0 : 1.0 / static_cast<double>(settings.step + 1)),
                    .random = at::detail::createCPUGenerator(
                        Random{m_config.seed, ~static_cast<std::uint64_t>(settings.step)}.next()),
                    .bfloat16 = m_config.precision == Precision::Bf16};
    const at::Tensor logits = m_model->logits(batch.pictures, pass);
    const at::Tensor loss =
        lossOf(logits, targetsOf(batch, m_model->card(), m_config.labelSmoothing).to(logits.device()),
               m_model->card().threshold.has_value(), m_classWeights);
    loss.backward();
    m_optimiser.step(settings);
    return {.loss = loss.item<double>(), .samples = static_cast<int>(batch.labels.size())};
}

Batch ImageTask::makeBatch(qint64 step) {
    Batch batch = m_training.trainingBatch(m_config.seed, step, m_recipe.stepsPerEpoch);
    if (step < m_recipe.earlySteps) {
        for (cv::Mat& picture : batch.pictures) {
            picture = shrink(picture, {m_recipe.earlySize, m_recipe.earlySize});
        }
    }
    if (m_config.mixUp > 0) {
        mixUp(batch, m_config.mixUp, Random{~std::uint64_t{m_config.seed}, static_cast<std::uint64_t>(step)});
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
    m_outputs = inference.outputs(m_validation, m_loaderThreads, job);
    m_secondsWaited += inference.secondsWaited();
    Evaluation evaluation(m_model->card().classes, m_model->card().threshold);
    for (const Example& example : m_validation.examples()) {
        evaluation.add(example.labels, rowOf(m_outputs.logits, m_outputs.rows[example.hash]));
    }
    return {.loss = evaluation.loss(), .accuracy = evaluation.accuracy()};
}

Outputs ImageTask::trainingOutputs(int most, Job& job) {
    QList<Example> examples;
    for (const int i : Random{1}.order(m_training.size()) | std::views::take(most)) {
        examples << m_training.examples()[i];
    }
    PictureSet pictures(examples, Pipeline(m_model->card().framing), {});
    return Inference(*m_model).outputs(pictures, m_loaderThreads, job);
}

TensorMap ImageTask::state() const {
    TensorMap tensors = m_model->network().state();
    tensors.merge(m_optimiser.state(optimiserPrefix));
    if (m_frozen) {
        tensors[frozenName] = at::ones({});
    }
    return tensors;
}

void ImageTask::load(const TensorMap& tensors) {
    beginPhase(tensors.contains(frozenName));
    m_model->network().loadAll(tensors);
    m_optimiser.load(tensors, optimiserPrefix);
}

} // namespace pupil
