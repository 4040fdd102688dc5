#include "core/tasks/detect/trainer.h"

#include "core/annotations/boxes.h"
#include "core/jobs/prefetcher.h"
#include "core/task/image_task.h"
#include "core/task/model_file.h"
#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/loss.h"
#include "core/tasks/detect/settings.h"

namespace pupil {
namespace {

qint64 cacheBytesOf(const Settings& settings) {
    return qint64{settings.machine.cacheMegabytes} << 20;
}

WindowSet plainWindows(const QList<BoxedExample>& examples, const DetectorCard& card,
                       const Settings& settings) {
    return {examples, card.framing, {}, WindowSet::Empty::All, cacheBytesOf(settings) / 4};
}

} // namespace

DetectTrainer::DetectTrainer(const Plan& plan, const DetectorExamples& examples, Job& job,
                             const EventSink& sink)
    : Trainer(plan, job, sink), m_network(detectorCardFrom(plan.details["detector"])),
      m_views(std::clamp(plan.details["views"].toInt(), 1, 1000)),
      m_training(examples.training, m_network.card().framing, m_network.card().augmentation,
                 WindowSet::Empty::Some, cacheBytesOf(plan.settings) / 2),
      m_tuning(plainWindows(examples.tuning, m_network.card(), plan.settings)),
      m_validation(plainWindows(examples.validation, m_network.card(), plan.settings)) {
    m_network.start(plan.settings.training.weights, plan.settings.training.seed, job);
    m_network.moveTo(plan.settings.machine.device);
    m_stepper = &addStepper(m_network, m_network.parameterGroups());
    setUpWorkers([&] { return pack(examples.training); });
}

QJsonObject DetectTrainer::metadata() const {
    return metadataFor(detectKey, toJson(m_network.card()));
}

Measure DetectTrainer::measure() const {
    return measures::ap50;
}

void DetectTrainer::forgetMaps() {
    m_maps.emplace(m_network, qsizetype{m_views} * m_training.size() + m_tuning.size() + m_validation.size(),
                   2 * cacheBytesOf(settings()));
}

void DetectTrainer::setWeights(const TensorMap& tensors) {
    m_network.load(tensors);
    if (m_maps) {
        forgetMaps();
    }
}

void DetectTrainer::setFrozen(bool frozen) {
    frozen ? forgetMaps() : m_maps.reset();
    // A transformer's first half knows enough, and would take as long again.
    const bool keepsFirstHalf =
        backboneNamed(m_network.card().backbone).patch > 0 && plan().details["pretrained"].toBool();
    const size_t unfrozen = keepsFirstHalf ? 2 : 3;
    m_network.setTrainedGroups(frozen ? 1 : unfrozen);
}

std::vector<DetectTrainer::View> DetectTrainer::viewsAt(qint64 step) {
    std::vector<View> views;
    for (qint64 sample = step * recipe().batchSize; std::ssize(views) < recipe().batchSize; ++sample) {
        const qint64 round = sample / m_training.size();
        if (m_order.first != round) {
            m_order = {round, Random{settings().training.seed, static_cast<std::uint64_t>(round)}.order(
                                  m_training.size())};
        }
        views.push_back({.window = m_order.second[sample % m_training.size()],
                         .round = m_maps ? round % m_views : round});
    }
    return views;
}

Random DetectTrainer::randomOf(const View& view) const {
    return sampleRandom(settings().training.seed, view.round, view.window);
}

at::Tensor DetectTrainer::outputsFor(std::span<const View> views, const Pass& pass) {
    const qint64 count = m_training.size();
    if (m_maps) {
        std::vector<qsizetype> numbers;
        std::ranges::transform(views, std::back_inserter(numbers),
                               [&](const View& view) { return view.round * count + view.window; });
        const DetectionNetwork::Maps maps = m_maps->mapsOf(numbers, [&](qsizetype number) {
            const View view{.window = static_cast<int>(number % count), .round = number / count};
            return m_training.pixels(view.window, randomOf(view));
        });
        m_stepper->book(Activity::Forward);
        return m_network.outputsOf(maps, pass);
    }
    Prefetcher<cv::Mat> loader(
        {.end = std::ssize(views), .threads = loaderThreads(), .ahead = batchLimit},
        [&](qint64 i) { return m_training.pixels(views[i].window, randomOf(views[i])); });
    std::vector<cv::Mat> images(views.size());
    std::ranges::generate(images, [&] { return loader.take(); });
    m_stepper->book(Activity::Waiting);
    return m_network.forward(m_network.inputOf(images), pass);
}

StepResult DetectTrainer::learn(const StepSettings& next) {
    const std::vector<View> views = viewsAt(next.step);
    QList<QList<Box>> boxes;
    for (const View& view : views) {
        boxes << m_training.boxes(view.window, randomOf(view));
    }
    const DetectionLoss loss(boxes, m_network);
    // The statistics of a few unlike images are not those of all, so the model ends up learning with the ones
    // that it will be used with.
    const bool fixesNorms =
        static_cast<double>(next.step) >= 0.6 * static_cast<double>(recipe().phases.front().steps);
    return {.loss = m_stepper->step(next, recipe().batchSize,
                                    [&](const Rows& rows) {
                                        const auto own = std::span(views).subspan(rows.first, rows.count);
                                        Pass pass = passFor(next.step, rows);
                                        pass.fixedNorms = fixesNorms;
                                        return loss.of(outputsFor(own, pass), rows);
                                    }),
            .samples = recipe().batchSize};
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
        const auto render = [&](qsizetype /*number*/) { return set.pixels(i, {}); };
        const at::Tensor outputs = m_maps && firstKept
                                       ? m_network.outputsOf(m_maps->mapsOf({*firstKept + i}, render), pass)
                                       : m_network.forward(m_network.inputOf({render(i)}), pass);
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
    const qsizetype first = qsizetype{m_views} * m_training.size();
    if (m_tuning.size() > 0) {
        m_tuningMetrics = metricsOn(m_tuning, first, job);
    }
    const Metrics metrics = metricsOn(m_validation, first + m_tuning.size(), job);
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
        WindowSet learnt = plainWindows(m_training.examples().mid(0, enough), card, settings());
        card.threshold = thresholdFromLearnt(trialOn(learnt, {}, job).images);
    }
    card.threshold = std::clamp(std::round(100 * card.threshold) / 100, 0.05, 0.9);
    return {.metadata = metadataFor(detectKey, toJson(card)), .outputs = pack(m_validationLoss)};
}

} // namespace pupil
