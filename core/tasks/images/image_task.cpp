#include "core/tasks/images/image_task.h"

#include "core/device/backend.h"
#include "core/imaging/shrink.h"
#include "core/vectors/matrix.h"

#include <QScopedValueRollback>

#include <ATen/CPUGeneratorImpl.h>

#include <limits>
#include <ranges>

namespace pupil {
namespace {

const std::string frozenName = std::string(checkpointPrefix) + "frozen";

/// The budget is shared out by the number of pictures.
qint64 cacheBytesFor(const QList<Example>& examples, const ImagePlan& plan) {
    return (qint64{plan.config.cacheMegabytes} << 20) / (plan.training.size() + plan.validation.size()) *
           examples.size();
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

/// What some rows add to the mean loss of the batch whose targets these are.
at::Tensor lossOf(const at::Tensor& logits, const at::Tensor& targets, const Rows& rows, bool multiLabel,
                  const at::Tensor& weights) {
    const auto own = [&](const at::Tensor& all) {
        return all.narrow(0, rows.first, rows.count).to(logits.device());
    };
    if (multiLabel) {
        return at::binary_cross_entropy_with_logits(logits, own(targets), {},
                                                    weights.defined() ? weights.to(logits.device()) : weights,
                                                    at::Reduction::Sum) /
               targets.numel();
    }
    const at::Tensor weighted = weights.defined() ? targets * weights : targets;
    return -(own(weighted) * logits.log_softmax(1)).sum() / weighted.sum().item();
}

} // namespace

ImageTask::ImageTask(const ImagePlan& plan, Job& job, const EventSink& sink)
    : m_job(job), m_config(plan.config), m_recipe(plan.recipe),
      m_loaderThreads(
          std::max(1, m_config.loaderThreads.value_or(defaultLoaderThreads() / placeOf(job).sizeHere))),
      m_model(ImageModel::starting(plan.card, m_config, job)),
      m_stepper(m_model->network(), m_config, job.team, sink),
      m_training(plan.training, Pipeline(plan.card.framing, m_config.augmentation),
                 cacheBytesFor(plan.training, plan)),
      m_validation(plan.validation, Pipeline(plan.card.framing), cacheBytesFor(plan.validation, plan)) {
    if (!plan.classWeights.isEmpty()) {
        m_classWeights =
            at::tensor(at::ArrayRef(plan.classWeights.constData(), plan.classWeights.size())).to(at::kFloat);
    }
    instruct(job, Order::Prepare, [&] { return toBytes(plan); });
}

void ImageTask::tell(Order order, const QByteArray& details) {
    if (std::exchange(m_othersAreBehind, false)) {
        instruct(m_job, Order::Load, [this] { return serialiseTensors({.tensors = state()}); });
    }
    instruct(m_job, order, [&] { return details; });
}

void ImageTask::obey(Order order, const QByteArray& details) {
    if (order == Order::Load) {
        load(parseTensors(details).tensors);
    } else if (order == Order::Step) {
        StepSettings settings;
        QList<double> rates;
        unpack(details, settings.step, rates, settings.momentum);
        settings.rates.assign(rates.begin(), rates.end());
        step(settings);
    } else {
        std::ignore = Inference(*m_model).outputs(m_validation, m_loaderThreads, m_job);
    }
}

void ImageTask::setPlainHead(const cv::Mat& weights, const cv::Mat& biases) {
    const at::NoGradGuard noGradients;
    const TensorMap state = m_model->network().state();
    const std::vector<std::string> names = m_model->network().outputNames();
    state.at(names.at(0)).copy_(at::from_blob(weights.data, {weights.rows, weights.cols}));
    state.at(names.at(1)).copy_(at::from_blob(biases.data, {biases.cols}));
    m_othersAreBehind = true;
}

void ImageTask::beginPhase(bool frozen) {
    m_frozen = frozen;
    m_model->network().setFrozen(frozen);
    m_stepper.reset();
    m_othersAreBehind = true;
}

Pass ImageTask::passFor(qint64 step, const Rows& rows) const {
    // Running statistics start as a plain mean, or a short run would end with mostly their starting values.
    // A solved head, also a continued one, is right only for the statistics that its features were made with.
    return {.training = true,
            .fixedNorms = m_recipe.solvesHead || (m_config.continues && m_recipe.head == Head::Plain),
            .normMomentum = std::max(0.1, m_config.continues ? 0 : 1.0 / static_cast<double>(step + 1)),
            .random = at::detail::createCPUGenerator(
                Random{m_config.seed, ~static_cast<std::uint64_t>(step)}.next()),
            .rows = rows,
            .type = scalarTypeOf(m_config.precision)};
}

StepResult ImageTask::step(const StepSettings& settings) {
    tell(Order::Step,
         pack(settings.step, QList(settings.rates.begin(), settings.rates.end()), settings.momentum));
    Profile& profile = m_stepper.profile();
    const double waited = profile[Activity::Waiting];
    m_stepper.startClock();
    const Batch batch = batchFor(settings.step);
    m_stepper.book(Activity::Waiting);
    m_secondsWaited += profile[Activity::Waiting] - waited;
    profile[Activity::Decoding] += batch.decodeSeconds;
    profile[Activity::Augmenting] += batch.augmentSeconds;

    const at::Tensor targets = targetsOf(batch, m_model->card(), m_config.labelSmoothing);
    const auto count = static_cast<int>(batch.labels.size());
    const double loss = m_stepper.step(settings, count, [&](const Rows& rows) {
        const auto first = batch.pictures.begin() + rows.first;
        const at::Tensor input = m_model->input({first, first + rows.count});
        m_stepper.book(Activity::Transfer);
        return lossOf(m_model->network().forward(input, passFor(settings.step, rows)), targets, rows,
                      m_model->card().threshold.has_value(), m_classWeights);
    });
    m_stepsDone = settings.step + 1;
    return {.loss = loss, .samples = count};
}

Batch ImageTask::makeBatch(qint64 step) {
    // MixUp blends the share's last picture with the one after it.
    const int beyond = m_config.mixUp > 0 ? 1 : 0;
    Batch batch =
        m_training.trainingBatch(m_config.seed, step, m_recipe.stepsPerEpoch, [&](int position, int count) {
            const Rows share = m_stepper.shareOf(count);
            return (position - share.first + count) % count < share.count + beyond;
        });
    for (cv::Mat& picture : batch.pictures) {
        if (step < m_recipe.earlySteps && !picture.empty()) {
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
    tell(Order::Validate);
    m_stepper.startClock();
    Inference inference(*m_model);
    m_outputs = inference.outputs(m_validation, m_loaderThreads, job);
    m_secondsWaited += inference.secondsWaited();
    m_stepper.book(Activity::Validation);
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
    const QScopedValueRollback alone(job.team, static_cast<Team*>(nullptr));
    return Inference(*m_model).outputs(pictures, m_loaderThreads, job);
}

TensorMap ImageTask::state() const {
    TensorMap tensors = m_model->network().state();
    tensors.merge(m_stepper.state());
    if (m_frozen) {
        tensors[frozenName] = at::ones({});
    }
    return tensors;
}

void ImageTask::load(const TensorMap& tensors) {
    beginPhase(tensors.contains(frozenName));
    loadWeights(tensors);
    m_stepper.load(tensors);
}

void ImageTask::loadWeights(const TensorMap& tensors) {
    m_model->network().loadAll(tensors);
    m_othersAreBehind = true;
}

} // namespace pupil
