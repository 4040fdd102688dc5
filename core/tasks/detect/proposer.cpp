#include "core/tasks/detect/proposer.h"

#include "core/annotations/boxes.h"
#include "core/task/stepper.h"
#include "core/tasks/detect/design.h"
#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/flips.h"
#include "core/tasks/detect/loss.h"
#include "core/vision/dense/map_cache.h"
#include "core/vision/dense/object_facts.h"
#include "core/vision/dense/windows.h"
#include "core/vision/image_settings.h"

#include <ATen/CPUGeneratorImpl.h>

namespace pupil {
namespace {

constexpr int proposerViews = 4;
constexpr int proposerBatch = 4;
constexpr qsizetype mostLessons = 48; ///< Images.
constexpr int mostWindows = 96;       ///< Of those, in one fit.
constexpr qsizetype mostViewsKept = 4096;

/// Every annotated image is something to learn from, as nothing here is measured.
Dataset allForTraining(Dataset dataset) {
    dataset.items.removeIf([](const Item& item) { return !item.isUsed(); });
    if (dataset.items.size() > mostLessons) { // those drawn here first, and much the same ones each time
        std::ranges::stable_sort(dataset.items, {}, [](const Item& item) {
            return std::pair(item.origin == Origin::LabelFile, item.hash);
        });
        dataset.items.resize(mostLessons);
    }
    for (Item& item : dataset.items) {
        item.split = Split::Train;
    }
    dataset.recount();
    return dataset;
}

/// The objects' sizes wander as more are drawn, and only a large change repays making all maps again.
bool isNearEnough(const DetectorCard& old, const DetectorCard& wanted) {
    const auto isNear = [](double a, double b) { return a <= 1.4 * b && b <= 1.4 * a; };
    return old.backbone == wanted.backbone && old.classes == wanted.classes &&
           old.framing.exposure == wanted.framing.exposure && isNear(old.framing.size, wanted.framing.size) &&
           isNear(old.framing.tile, wanted.framing.tile);
}

} // namespace

struct BoxProposer::Fit {
    Fit(const DetectorCard& card, QString startingWeights, Job& job)
        : network(std::make_shared<DetectionNetwork>(card)), weights(std::move(startingWeights)),
          maps(*network, mostViewsKept, qint64{256} << 20) {
        network->start(weights, 0, job);
        network->setTrainedGroups(1);
    }

    [[nodiscard]] qsizetype numberOf(const WindowSet& set, int window, int view) {
        const WindowSet::Window& own = set.windows()[window];
        const size_t key = qHashMulti(0, set.examples()[own.example].hash, own.part, view);
        return *numbers.tryInsert(key, numbers.size()).iterator;
    }

    /// The batch's outputs, and its boxes. A view's randomness goes by its number, which outlasts the set.
    std::pair<at::Tensor, QList<QList<Box>>>
    run(WindowSet& set, const std::vector<std::pair<int, int>>& views, const Pass& pass) {
        std::vector<qsizetype> batch;
        QHash<qsizetype, int> windows;
        QList<QList<Box>> boxes;
        const auto randomOf = [](qsizetype number) { return Random{static_cast<std::uint64_t>(number)}; };
        for (const auto& [window, view] : views) {
            windows[batch.emplace_back(numberOf(set, window, view))] = window;
            boxes << set.boxes(window, randomOf(batch.back()));
        }
        const auto render = [&](qsizetype number) { return set.pixels(windows[number], randomOf(number)); };
        return {network->outputsOf(maps.mapsOf(batch, render, int8IsAllowed()), pass), boxes};
    }

    void train(WindowSet& set, Job& job) {
        const KeepPages pages;
        const DetectorCard& card = network->card();
        const QSize cells = network->cells();
        // About the same time, whatever the size of the heat map.
        const double effort = std::clamp(1280.0 / (cells.width() * cells.height()), 0.4, 1.5);
        const int steps = qRound(effort * (lessons.isEmpty() ? 250 : 90));
        const std::vector<int> chosen = Random{0}.order(set.size());
        Stepper stepper(*network, network->parameterGroups(), Settings(), nullptr, {});
        const OneCycle curve{.warmUp = 0.15};
        const double rate = lessons.isEmpty() ? 1e-2 : 6e-3;
        const int views = backboneNamed(card.backbone).patch > 0 ? proposerViews / 2 : proposerViews;
        for (int step = 0; step < steps; ++step, ++stepsDone) {
            job.report(tr("Learning from your boxes"), step, steps);
            Random random{static_cast<std::uint64_t>(stepsDone)};
            std::vector<std::pair<int, int>> batch(proposerBatch);
            std::ranges::generate(batch, [&] {
                return std::pair{chosen[random.below(std::min(set.size(), mostWindows))],
                                 random.below(views)};
            });
            const double progress = 1.0 * step / steps;
            const StepSettings next{
                .step = step,
                .rates = std::vector(stepper.groupCount(), rate * rateScaleAt(curve, progress)),
                .momentum = momentumAt(curve, progress)};
            stepper.step(next, proposerBatch, [&](const Rows& /*all*/) {
                const auto [outputs, boxes] = run(set, batch,
                                                  {.training = true,
                                                   .fixedNorms = progress > 0.6,
                                                   .random = at::detail::createCPUGenerator(random.next())});
                return DetectionLoss(boxes, *network).of(outputs, {.count = proposerBatch});
            });
        }
        const at::NoGradGuard noGradients;
        Framing whole = card.framing;
        whole.tile = whole.overlap = 0;
        const QSize input(whole.size, whole.rows());
        QList<BoxComparison> learnt;
        constexpr int enough = 12;
        for (const int window : chosen | std::views::take(enough)) {
            const auto [outputs, boxes] = run(set, {{window, 0}}, {});
            learnt.append({.truth = boxes.first(),
                           .found = boxesFoundIn(network->decoded(outputs)[0], QRect({}, input), input, whole,
                                                 card.repeatIou)});
        }
        threshold = std::max(0.1, thresholdFromLearnt(learnt));
    }

    std::shared_ptr<DetectionNetwork> network;
    QString weights;
    MapCache maps;
    QHash<size_t, qsizetype> numbers;                  ///< In that cache, by a view's key.
    QList<std::pair<ContentHash, QList<Box>>> lessons; ///< Of the last whole fit.
    qint64 stepsDone = 0;
    double threshold = 1;
};

BoxProposer::BoxProposer() = default;
BoxProposer::~BoxProposer() = default;

bool BoxProposer::canLearnFrom(const Dataset& dataset) {
    return std::ranges::count_if(dataset.items, [](const Item& item) {
               return item.isUsed() && !item.boxes.isEmpty();
           }) >= fewestImages;
}

void BoxProposer::learn(const Dataset& dataset, const Settings& settings, Job& job) {
    const std::scoped_lock lock(m_mutex);
    job.yield();
    const Dataset own = allForTraining(dataset);
    DetectorCard card =
        designFor(withPreset(settings, Preset::Quick), factsWithObjects(own), own.exposure).card;
    card.classes = own.classNames();
    card.repeatIou = repeatIouFor(own);
    const QString& weights = settings.training.weights;
    if (!m_fit || m_fit->weights != weights || !isNearEnough(m_fit->network->card(), card) ||
        m_fit->numbers.size() > mostViewsKept - qsizetype{proposerViews} * mostWindows) {
        if (!settings.part<AugmentSettings>().augmentation && weights == pretrainedWeights) {
            chooseFlips(card, own, job);
        }
        m_fit = std::make_unique<Fit>(card, weights, job);
    }
    const QList<BoxedExample> examples = boxedExamples(own, card.classes, &Item::isUsed);
    QList<std::pair<ContentHash, QList<Box>>> lessons;
    for (const BoxedExample& example : examples) {
        lessons.emplace_back(example.hash, example.boxes);
    }
    if (lessons != m_fit->lessons && !examples.isEmpty()) {
        const DetectorCard& used = m_fit->network->card();
        WindowSet set(examples, used.framing, used.augmentation, WindowSet::Empty::Some, qint64{64} << 20);
        m_fit->train(set, job);
        m_fit->lessons = lessons;
    }
}

QList<NamedBox> BoxProposer::propose(const QString& file, Job& job) {
    const std::scoped_lock lock(m_mutex);
    if (!m_fit || m_fit->lessons.isEmpty()) {
        return {};
    }
    job.report(tr("Proposing boxes"));
    Finder finder(m_fit->network);
    const QList<Box> boxes = finder.find(finder.decode(file), job).objects.value_or(QList<Box>());
    return withNames(scoringAtLeast(boxes, m_fit->threshold), m_fit->network->card().classes);
}

} // namespace pupil
