#include "core/vision/dense/dense_trainer.h"

#include "core/jobs/prefetcher.h"
#include "core/vision/image_settings.h"

namespace pupil {

DenseTrainer::DenseTrainer(const Plan& plan, std::shared_ptr<DenseNetwork> network, const Framing& framing,
                           const QList<BoxedExample>& training, qsizetype checkedWindows, Job& job,
                           const EventSink& sink)
    : Trainer(plan, job, sink), m_network(std::move(network)),
      m_views(std::clamp(plan.details["views"].toInt(), 1, 1000)), m_checkedWindows(checkedWindows),
      m_training(training, framing,
                 plan.settings.part<AugmentSettings>().augmentation.value_or(Augmentation()),
                 WindowSet::Empty::Some, cacheBytes() / 2),
      m_order(-1, m_training.round({})) {
    m_network->start(plan.settings.training.weights, plan.settings.training.seed, job);
    m_network->moveTo(plan.settings.machine.device);
    m_stepper = &addStepper(*m_network, m_network->parameterGroups());
}

void DenseTrainer::forgetMaps() {
    m_maps.emplace(*m_network, qsizetype{m_views} * m_training.size() + m_checkedWindows, 2 * cacheBytes());
}

void DenseTrainer::setWeights(const TensorMap& tensors) {
    m_network->loadState(tensors);
    if (m_maps) {
        forgetMaps();
    }
}

void DenseTrainer::setFrozen(bool frozen) {
    frozen ? forgetMaps() : m_maps.reset();
    // A transformer's first half knows enough, and would take as long again.
    const bool keepsFirstHalf = m_network->backbone().patch > 0 && plan().details["pretrained"].toBool();
    const size_t unfrozen = keepsFirstHalf ? 2 : 3;
    m_network->setTrainedGroups(frozen ? 1 : unfrozen);
}

std::vector<DenseTrainer::View> DenseTrainer::viewsAt(qint64 step) {
    const quint32 seed = settings().training.seed;
    const qint64 count = std::ssize(m_order.second);
    std::vector<View> views;
    for (qint64 sample = step * recipe().batchSize; std::ssize(views) < recipe().batchSize; ++sample) {
        const qint64 round = m_maps ? sample / count % m_views : sample / count;
        // Kept views come again, though in another order.
        if (m_order.first != sample / count * 2 + (m_maps ? 1 : 0)) {
            const std::vector<int> windows = m_training.round({seed, static_cast<std::uint64_t>(round)});
            m_order.first = sample / count * 2 + (m_maps ? 1 : 0);
            std::ranges::transform(
                Random{seed, static_cast<std::uint64_t>(m_order.first), 1}.order(static_cast<int>(count)),
                m_order.second.begin(), [&](int i) { return windows[i]; });
        }
        const int window = m_order.second[sample % count];
        views.push_back({.window = window, .random = sampleRandom(seed, round, window), .round = round});
    }
    return views;
}

at::Tensor DenseTrainer::checkedOutputs(std::optional<qsizetype> number,
                                        const std::function<cv::Mat()>& render, const Pass& pass) {
    if (!m_maps || !number) {
        return m_network->forward(m_network->inputOf({render()}), pass);
    }
    return m_network->outputsOf(m_maps->mapsOf(
                                    {qsizetype{m_views} * m_training.size() + *number},
                                    [&](qsizetype /*view*/) { return render(); }, /*allowsInt8=*/false),
                                pass);
}

at::Tensor DenseTrainer::outputsFor(std::span<const View> views, const Pass& pass) {
    const qint64 count = m_training.size();
    if (m_maps) {
        std::vector<qsizetype> numbers;
        std::ranges::transform(views, std::back_inserter(numbers),
                               [&](const View& view) { return view.round * count + view.window; });
        const DenseNetwork::Maps maps = m_maps->mapsOf(
            numbers,
            [&](qsizetype number) {
                const View& view = views[std::ranges::find(numbers, number) - numbers.begin()];
                return m_training.pixels(view.window, view.random);
            },
            int8IsAllowed());
        m_stepper->book(Activity::Forward);
        return m_network->outputsOf(maps, pass);
    }
    Prefetcher<cv::Mat> loader({.end = std::ssize(views), .threads = loaderThreads(), .ahead = batchLimit},
                               [&](qint64 i) { return m_training.pixels(views[i].window, views[i].random); });
    std::vector<cv::Mat> images(views.size());
    std::ranges::generate(images, [&] { return loader.take(); });
    m_stepper->book(Activity::Waiting);
    return m_network->forward(m_network->inputOf(images), pass);
}

StepResult DenseTrainer::learn(const StepSettings& next) {
    const std::vector<View> views = viewsAt(next.step);
    const Loss loss = lossFor(views);
    // The statistics of a few unlike images are not those of all, so the model ends up learning with the ones
    // that it will be used with.
    const bool fixesNorms =
        static_cast<double>(next.step) >= 0.6 * static_cast<double>(recipe().phases.front().steps);
    return {.loss = m_stepper->step(next, recipe().batchSize,
                                    [&](const Rows& rows) {
                                        const auto own = std::span(views).subspan(rows.first, rows.count);
                                        Pass pass = passFor(next.step, rows);
                                        pass.fixedNorms = fixesNorms;
                                        return loss(outputsFor(own, pass), rows);
                                    }),
            .samples = recipe().batchSize};
}

} // namespace pupil
