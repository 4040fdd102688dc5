#include "core/tasks/detect/trainer.h"

#include "core/annotations/boxes.h"
#include "core/task/image_task.h"
#include "core/task/model_file.h"
#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/loss.h"
#include "core/tasks/detect/settings.h"
#include "core/vision/dense/object_review.h"

namespace pupil {
namespace {

WindowSet plainWindows(const QList<BoxedExample>& examples, const DetectorCard& card,
                       const Settings& settings) {
    return {examples, card.framing, {}, WindowSet::Empty::All, qint64{settings.machine.cacheMegabytes} << 18};
}

} // namespace

DetectTrainer::DetectTrainer(const Plan& plan, const std::shared_ptr<DetectionNetwork>& network,
                             const DetectorExamples& examples, Job& job, const EventSink& sink)
    : DenseTrainer(plan, network, network->card().framing, examples.training,
                   plainWindows(examples.tuning + examples.validation, network->card(), plan.settings).size(),
                   job, sink),
      m_network(*network), m_tuning(plainWindows(examples.tuning, m_network.card(), plan.settings)),
      m_validation(plainWindows(examples.validation, m_network.card(), plan.settings)) {
    setUpWorkers([&] { return pack(examples.training); });
}

DenseTrainer::Loss DetectTrainer::lossFor(const std::vector<View>& batch) {
    QList<QList<Box>> boxes;
    for (const View& view : batch) {
        boxes << training().boxes(view.window, view.random);
    }
    return std::bind_front(&DetectionLoss::of, DetectionLoss(boxes, m_network));
}

QJsonObject DetectTrainer::metadata() const {
    return metadataFor(detectKey, toJson(m_network.card()));
}

Measure DetectTrainer::measure() const {
    return measures::ap50;
}

DetectTrainer::Trial DetectTrainer::trialOn(WindowSet& set, std::optional<qsizetype> firstKept, Job& job) {
    const at::NoGradGuard noGradients;
    const DetectorCard& card = m_network.card();
    PackedWeights packed;
    const Pass pass{.packed = &packed};
    Trial trial;
    for (const BoxedExample& example : set.examples()) {
        trial.images.append({.truth = example.boxes});
    }
    for (int i = 0; i < set.size(); ++i) {
        job.report(tr("Checking the model"), i, set.size());
        const at::Tensor outputs = checkedOutputs(
            firstKept.transform([i](qsizetype first) { return first + i; }),
            [&] { return set.pixels(i, {}); }, pass);
        QList<Box> known = set.boxes(i, {});
        known.removeIf([&](const Box& box) { return box.label >= card.classes.size(); });
        trial.loss += DetectionLoss({known}, m_network).of(outputs, {.count = 1}).item<double>() / set.size();
        if (std::isfinite(trial.loss)) {
            const WindowSet::Window& window = set.windows()[i];
            trial.images[window.example].found +=
                boxesFoundIn(m_network.decoded(outputs)[0], window.part, set.examples()[window.example].size,
                             card.framing, card.repeatIou);
        }
    }
    for (BoxComparison& image : trial.images) {
        image.found = card.framing.tile > 0 ? withoutRepeats(image.found, card.repeatIou) : image.found;
    }
    return trial;
}

Metrics DetectTrainer::metricsOn(WindowSet& set, qsizetype firstKept, Job& job) {
    const Trial trial = trialOn(set, firstKept, job);
    const qsizetype classes = datasetOf(*plan().data).classes.size();
    return {.loss = trial.loss,
            .score = AveragePrecision(trial.images, classes, job).at50(),
            .measure = measure(),
            .count = static_cast<int>(trial.images.size())};
}

Metrics DetectTrainer::check(Job& job) {
    if (!isFirst()) {
        return {};
    }
    if (m_tuning.size() > 0) {
        m_tuningMetrics = metricsOn(m_tuning, 0, job);
    }
    const Metrics metrics = metricsOn(m_validation, m_tuning.size(), job);
    m_validationLoss = metrics.loss;
    return metrics;
}

Trainer::Conclusion DetectTrainer::conclude(bool isLatest, Job& job) {
    if (!isLatest) {
        m_validationLoss = trialOn(m_validation, {}, job).loss;
    }
    DetectorCard card = m_network.card();
    if (m_tuning.size() > 0) {
        card.threshold = breakEvenOf(trialOn(m_tuning, {}, job).images);
    } else {
        constexpr qsizetype enough = 30;
        WindowSet learnt = plainWindows(training().examples().mid(0, enough), card, settings());
        card.threshold = thresholdFromLearnt(trialOn(learnt, {}, job).images);
    }
    card.threshold = std::clamp(std::round(100 * card.threshold) / 100, 0.05, 0.9);
    return {.metadata = metadataFor(detectKey, toJson(card)), .outputs = pack(m_validationLoss)};
}

} // namespace pupil
