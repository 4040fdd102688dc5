#include "core/tasks/images/image_task.h"

#include "core/imaging/shrink.h"
#include "core/tasks/matrices.h"

#include <QScopedValueRollback>

#include <ranges>

namespace pupil {
namespace {

ImagePlan planIn(const Invitation& invitation) {
    ImagePlan plan{.config = invitation.config, .recipe = invitation.recipe};
    QJsonObject card;
    unpack(invitation.material, card, plan.training, plan.validation, plan.tuning, plan.classWeights);
    plan.card = cardFromMetadata(card);
    return plan;
}

/// The budget is shared out by the number of pictures.
qint64 cacheBytesFor(const QList<Example>& examples, const ImagePlan& plan) {
    return (qint64{plan.config.cacheMegabytes} << 20) /
           (plan.training.size() + plan.validation.size() + plan.tuning.size()) * examples.size();
}

/// For each picture and class, the probability that the model should give, or else its standardised number.
at::Tensor targetsOf(const Batch& batch, const ModelCard& card, double smoothing) {
    at::Tensor targets = at::zeros({batch.labels.size(), card.classes.size()});
    auto cells = targets.accessor<float, 2>();
    for (int i = 0; i < batch.labels.size(); ++i) {
        const auto own = static_cast<float>(batch.ownShares.value(i, 1));
        if (card.scale) {
            const double next = batch.values[(i + 1) % batch.values.size()];
            cells[i][0] = static_cast<float>(card.scale->standard(std::lerp(next, batch.values[i], own)));
        }
        for (const int label : batch.labels[i]) {
            cells[i][label] += own;
        }
        for (const int label : batch.labels[(i + 1) % batch.labels.size()]) {
            cells[i][label] += 1 - own;
        }
    }
    return card.scale ? targets
                      : targets * (1 - smoothing) +
                            smoothing / static_cast<double>(card.threshold ? 2 : card.classes.size());
}

/// What some rows add to the mean loss of the batch whose targets these are.
at::Tensor lossOf(const at::Tensor& logits, const at::Tensor& targets, const Rows& rows,
                  const ModelCard& card, const at::Tensor& weights) {
    const auto own = [&](const at::Tensor& all) {
        return all.narrow(0, rows.first, rows.count).to(logits.device());
    };
    if (card.scale) {
        return (logits - own(targets)).square().sum() / targets.numel();
    }
    if (card.threshold) {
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
    : NetworkTask(plan.config, plan.recipe, job, sink),
      m_model(ImageModel::starting(plan.card, plan.config, job)),
      m_stepper(addStepper(m_model->network(), m_model->network().parameterGroups())),
      m_training(plan.training, Pipeline(plan.card.framing, plan.config.augmentation),
                 cacheBytesFor(plan.training, plan)),
      m_validation(plan.validation, Pipeline(plan.card.framing), cacheBytesFor(plan.validation, plan)),
      m_tuning(plan.tuning, Pipeline(plan.card.framing), cacheBytesFor(plan.tuning, plan)) {
    if (!plan.classWeights.isEmpty()) {
        m_classWeights =
            at::tensor(at::ArrayRef(plan.classWeights.constData(), plan.classWeights.size())).to(at::kFloat);
    }
    invite([&] {
        return pack(toMetadata(plan.card), plan.training, plan.validation, plan.tuning, plan.classWeights);
    });
}

ImageTask::ImageTask(const Invitation& invitation, Job& job) : ImageTask(planIn(invitation), job) {}

Measure ImageTask::measure() const {
    const bool lacksDefects =
        m_model->card().normal && !std::ranges::contains(m_validation.examples(), QList{1}, &Example::labels);
    return lacksDefects ? Measure::FalseAlarms : m_model->card().measure();
}

std::optional<Metrics> ImageTask::tuningMetricsOf(const Outputs& outputs) const {
    const Assessment assessment = assess(outputs, m_tuning.examples(), m_model->card());
    return assessment.items.isEmpty() ? std::nullopt : std::optional(metricsOf(assessment));
}

std::optional<double> ImageTask::heldOutLoss(Job& job) {
    constexpr int enough = 24;
    if (m_tuning.size() == 0 || (!recipe().solvesHead && !config().continues)) {
        return {};
    }
    if (!m_searchSample) {
        QList<Example> some;
        for (const int i : Random{1}.order(m_tuning.size()) | std::views::take(enough)) {
            some << m_tuning.examples()[i];
        }
        m_searchSample.emplace(some, Pipeline(m_model->card().framing),
                               qint64{config().cacheMegabytes} << 20);
    }
    job.yield();
    Job quiet; // it has no team, and does not disturb the search's progress
    return metricsOf(assess(Inference(*m_model).outputs(*m_searchSample, loaderThreads(), quiet),
                            m_searchSample->examples(), m_model->card()))
        .loss;
}

double ImageTask::guessingLoss() const {
    const ModelCard& card = m_model->card();
    return card.scale ? 1 : std::log(card.threshold ? 2 : card.classes.size());
}

void ImageTask::setPlainHead(const cv::Mat& factors, const cv::Mat& biases) {
    const at::NoGradGuard noGradients;
    const TensorMap own = weights();
    const std::vector<std::string> names = m_model->network().outputNames();
    own.at(names.at(0)).copy_(asTensor(factors));
    own.at(names.at(1)).copy_(asTensor(biases)[0]);
    noteNewWeights();
}

StepResult ImageTask::learn(const StepSettings& settings) {
    const Batch batch = m_feed.take(settings.step, m_stepper);
    const at::Tensor targets = targetsOf(batch, m_model->card(), config().labelSmoothing);
    const auto count = static_cast<int>(batch.labels.size());
    const double loss = m_stepper.step(settings, count, [&](const Rows& rows) {
        const auto first = batch.pictures.begin() + rows.first;
        const at::Tensor input = m_model->input({first, first + rows.count});
        m_stepper.book(Activity::Transfer);
        Pass pass = passFor(settings.step, rows);
        // A solved head, also a continued one, is right only for the statistics that its features were made
        // with.
        pass.fixedNorms = recipe().solvesHead || (config().continues && recipe().head == Head::Plain);
        return lossOf(m_model->network().forward(input, pass), targets, rows, m_model->card(),
                      m_classWeights);
    });
    return {.loss = loss, .samples = count};
}

Batch ImageTask::makeBatch(qint64 step) {
    // MixUp blends the share's last picture with the one after it.
    const int beyond = config().mixUp > 0 ? 1 : 0;
    Batch batch =
        m_training.trainingBatch(config().seed, step, recipe().stepsPerEpoch, [&](int position, int count) {
            const Rows share = m_stepper.shareOf(count);
            return (position - share.first + count) % count < share.count + beyond;
        });
    for (cv::Mat& picture : batch.pictures) {
        if (step < recipe().earlySteps && !picture.empty()) {
            picture = shrink(picture, {recipe().earlySize, recipe().earlySize});
        }
    }
    if (config().mixUp > 0) {
        mixUp(batch, config().mixUp, Random{~std::uint64_t{config().seed}, static_cast<std::uint64_t>(step)});
    }
    return batch;
}

Metrics ImageTask::check(Job& job) {
    Inference inference(*m_model);
    m_outputs = inference.outputs(m_validation, loaderThreads(), job);
    if (m_tuning.size() > 0) {
        m_outputs = m_outputs.joined(inference.outputs(m_tuning, loaderThreads(), job));
    }
    m_waitedInValidation += inference.secondsWaited();
    return isFirst() ? metricsOf(assess(m_outputs, m_validation.examples(), m_model->card())) : Metrics();
}

Outputs ImageTask::trainingOutputs(int most, Job& job) {
    QList<Example> examples;
    for (const int i : Random{1}.order(m_training.size()) | std::views::take(most)) {
        examples << m_training.examples()[i];
    }
    PictureSet pictures(examples, Pipeline(m_model->card().framing), {});
    const QScopedValueRollback alone(job.team, static_cast<Team*>(nullptr));
    return Inference(*m_model).outputs(pictures, loaderThreads(), job);
}

} // namespace pupil
