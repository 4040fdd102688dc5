#include "core/tasks/classify/trainer.h"

#include "core/device/backend.h"
#include "core/imaging/shrink.h"
#include "core/task/matrices.h"
#include "core/tasks/classify/linear_probe.h"

#include <QScopedValueRollback>

namespace pupil {
namespace {

RunExamples examplesIn(const WorkerSetup& setup) {
    RunExamples examples;
    QJsonObject card;
    unpack(setup.material, card, examples.training, examples.validation, examples.tuning,
           examples.classWeights);
    examples.card = cardFromMetadata(card);
    return examples;
}

/// The budget for decoded images is shared out by their number.
ImageSet imageSetOf(const QList<Example>& part, const RunExamples& all, const Settings& settings,
                    const Augmentation& augmentation = {}) {
    const qint64 each = (qint64{settings.machine.cacheMegabytes} << 20) /
                        (all.training.size() + all.validation.size() + all.tuning.size());
    return {part, Pipeline(all.card.framing, augmentation), each * part.size()};
}

/// For each image and class, the probability that the model should give, or else its standardised number.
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
        return sentTo(all.narrow(0, rows.first, rows.count), logits.device());
    };
    if (card.scale) {
        return (logits - own(targets)).square().sum() / targets.numel();
    }
    if (card.threshold) {
        return at::binary_cross_entropy_with_logits(
                   logits, own(targets), {}, weights.defined() ? sentTo(weights, logits.device()) : weights,
                   at::Reduction::Sum) /
               targets.numel();
    }
    const at::Tensor weighted = weights.defined() ? targets * weights : targets;
    return -(own(weighted) * logits.log_softmax(1)).sum() / weighted.sum().item();
}

} // namespace

ClassifyTrainer::ClassifyTrainer(const Plan& plan, Dataset dataset, const RunExamples& examples, Job& job,
                                 const EventSink& sink)
    : Trainer(plan, job, sink), m_dataset(std::move(dataset)),
      m_model(ImageModel::starting(examples.card, plan.settings, job)),
      m_stepper(addStepper(m_model->network(), m_model->network().parameterGroups())),
      m_training(imageSetOf(examples.training, examples, plan.settings, examples.card.augmentation)),
      m_validation(imageSetOf(examples.validation, examples, plan.settings)),
      m_tuning(imageSetOf(examples.tuning, examples, plan.settings)) {
    if (const QList<double>& factors = examples.classWeights; !factors.isEmpty()) {
        m_classWeights = at::tensor(at::ArrayRef(factors.constData(), factors.size())).to(at::kFloat);
    }
    setUpWorkers([&] {
        return pack(toMetadata(examples.card), examples.training, examples.validation, examples.tuning,
                    examples.classWeights);
    });
}

ClassifyTrainer::ClassifyTrainer(const WorkerSetup& setup, Job& job)
    : ClassifyTrainer(setup.plan, {}, examplesIn(setup), job, {}) {}

std::optional<Metrics> ClassifyTrainer::tuningMetricsOf(const Outputs& outputs) const {
    const Assessment assessment = assess(outputs, m_tuning.examples(), m_model->card());
    return assessment.items.isEmpty() ? std::nullopt : std::optional(metricsOf(assessment));
}

std::optional<double> ClassifyTrainer::heldOutLoss(Job& job) {
    constexpr int enough = 24;
    if (m_tuning.size() == 0 || (!recipe().fitsProbe && !settings().training.continues)) {
        return {};
    }
    if (!m_searchSample) {
        m_searchSample.emplace(sampleOf(m_tuning.examples(), enough), Pipeline(m_model->card().framing),
                               qint64{settings().machine.cacheMegabytes} << 20);
    }
    job.yield();
    Job quiet; // it has no process group, and does not disturb the search's progress
    return metricsOf(assess(Inference(*m_model).outputs(*m_searchSample, loaderThreads(), quiet),
                            m_searchSample->examples(), m_model->card()))
        .loss;
}

Outputs ClassifyTrainer::fitProbe(const Dataset& dataset, Job& job) {
    const LinearProbe probe = m_model->card().framing.tile > 0
                                  ? fitTileProbe(dataset, settings(), *m_model, job)
                                  : fitLinearProbe(dataset, settings(), m_model->card(), job);
    const at::NoGradGuard noGradients;
    const TensorMap own = weights();
    const std::vector<std::string> names = m_model->network().outputNames();
    own.at(names.at(0)).copy_(asTensor(probe.weights));
    own.at(names.at(1)).copy_(asTensor(probe.biases)[0]);
    noteNewWeights();
    return probe.outputs;
}

std::optional<EpochEvent> ClassifyTrainer::begin(Job& job) {
    if (!recipe().fitsProbe) {
        return settings().training.continues
                   ? std::optional(EpochEvent{.frozen = true, .trainLoss = qQNaN(), .valid = validate(job)})
                   : std::nullopt;
    }
    m_kept = fitProbe(m_dataset, job);
    const auto metricsOn = [this](Split split) {
        return metricsOf(assess(m_kept, m_dataset, m_model->card(), split));
    };
    EpochEvent epoch{
        .frozen = true, .trainLoss = metricsOn(Split::Train).loss, .valid = metricsOn(Split::Valid)};
    // Training goes on from a head that has not seen the tuning images, or no epoch could beat it on them.
    Dataset rest = m_dataset;
    for (Item& item : rest.items) {
        item.split = item.tunes ? Split::Valid : item.split;
    }
    rest.recount();
    if (rest.count(Split::Train) < m_dataset.count(Split::Train)) {
        m_probed = copyOf(weights());
        epoch.tuning = tuningMetricsOf(fitProbe(rest, job));
    }
    return epoch;
}

StepResult ClassifyTrainer::learn(const StepSettings& next) {
    const Batch batch = m_feed.take(next.step, m_stepper);
    const at::Tensor targets = targetsOf(batch, m_model->card(), m_own.labelSmoothing);
    const auto count = static_cast<int>(batch.labels.size());
    const double loss = m_stepper.step(next, count, [&](const Rows& rows) {
        const auto first = batch.images.begin() + rows.first;
        const at::Tensor input = m_model->input({first, first + rows.count});
        m_stepper.book(Activity::Transfer);
        Pass pass = passFor(next.step, rows);
        // A linear probe, also a continued one, is right only for the statistics that its features were made
        // with.
        pass.fixedNorms =
            recipe().fitsProbe || (settings().training.continues && m_model->card().head == Head::Plain);
        return lossOf(m_model->network().forward(input, pass), targets, rows, m_model->card(),
                      m_classWeights);
    });
    return {.loss = loss, .samples = count};
}

Batch ClassifyTrainer::makeBatch(qint64 step) {
    // MixUp blends the share's last image with the one after it.
    const int beyond = m_own.mixUp > 0 ? 1 : 0;
    Batch batch = m_training.trainingBatch(
        settings().training.seed, step, recipe().stepsPerEpoch, [&](int position, int count) {
            const Rows share = m_stepper.shareOf(count);
            return (position - share.first + count) % count < share.count + beyond;
        });
    const int early = plan().details["early_size"].toInt();
    for (cv::Mat& image : batch.images) {
        if (step < recipe().earlySteps && !image.empty()) {
            image = shrink(image, {early, early});
        }
    }
    if (m_own.mixUp > 0) {
        mixUp(batch, m_own.mixUp,
              Random{~std::uint64_t{settings().training.seed}, static_cast<std::uint64_t>(step)});
    }
    return batch;
}

Metrics ClassifyTrainer::check(Job& job) {
    Inference inference(*m_model);
    m_outputs = inference.outputs(m_validation, loaderThreads(), job);
    if (m_tuning.size() > 0) {
        m_outputs = m_outputs.joined(inference.outputs(m_tuning, loaderThreads(), job));
    }
    m_waitedInValidation += inference.secondsWaited();
    return isFirst() ? metricsOf(assess(m_outputs, m_validation.examples(), m_model->card())) : Metrics();
}

TensorMap ClassifyTrainer::noteBest() {
    // Not a linear probe's outputs: those come from the cache, and a resumed run could not make the very
    // same.
    m_kept = m_outputs;
    return m_probed.empty() ? copyOf(weights()) : std::exchange(m_probed, {});
}

Trainer::Conclusion ClassifyTrainer::conclude(bool isLatest, Job& job) {
    const bool hasTrained = !recipe().phases.empty();
    if (!isLatest && m_kept.rows.isEmpty()) {
        validate(job);
    }
    const Outputs outputs = hasTrained && (isLatest || m_kept.rows.isEmpty()) ? m_outputs : m_kept;
    ModelCard card = m_model->card();
    // The validation images' embeddings cost nothing more. Where they are few, training images join them.
    constexpr int enough = 256;
    Outputs familiar = outputs;
    if (hasTrained && outputs.vectors.rows < enough) {
        ImageSet more(sampleOf(m_training.examples(), enough - outputs.vectors.rows), Pipeline(card.framing),
                      {});
        const QScopedValueRollback alone(job.processGroup, static_cast<ProcessGroup*>(nullptr));
        familiar = outputs.joined(Inference(*m_model).outputs(more, loaderThreads(), job));
    }
    card.familiarity = familiarityOf(familiar.vectors);
    return {.metadata = toMetadata(card), .outputs = pack(outputs)};
}

} // namespace pupil
