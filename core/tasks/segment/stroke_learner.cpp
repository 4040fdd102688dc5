#include "core/tasks/segment/stroke_learner.h"

#include "core/annotations/masks.h"
#include "core/device/page_pool.h"
#include "core/task/matrices.h"
#include "core/tasks/segment/pixel_head.h"
#include "core/vision/vision_task.h"

namespace pupil {
namespace {

constexpr int guessedSide = 768;
constexpr int mostOtherImages = 8;

} // namespace

struct StrokeLearner::Memory {
    Memory(Exposure own, Job& job) : exposure(std::move(own)) {
        if (const Architecture plain; canFetch(backboneNamed(plain.backbone), job)) {
            network = std::make_unique<SegmentationNetwork>(
                SegmenterCard{.backbone = plain.backbone, .classes = {""}, .deepest = 16});
            network->start(pretrainedWeights, 0, job);
        }
    }

    [[nodiscard]] PixelMaps mapsOf(const Dataset& dataset, const Item& item) const {
        return item.hash == current.first
                   ? current.second
                   : pixelMapsOf(decodeImage(dataset.fileOf(item), guessedSide, exposure), network.get(),
                                 guessedSide);
    }

    [[nodiscard]] PixelSamples samplesFor(const Dataset& dataset, const Item& item) {
        if (!samples.contains(item.hash) || samples[item.hash].first != item.boxes) {
            samples.insert(item.hash,
                           {item.boxes, samplesOf(mapsOf(dataset, item), item.boxes, item.size, 600)});
        }
        return samples[item.hash].second;
    }

    Exposure exposure;
    std::unique_ptr<SegmentationNetwork> network;
    std::pair<std::optional<ContentHash>, PixelMaps> current;
    QHash<ContentHash, std::pair<QList<Box>, PixelSamples>> samples;
};

StrokeLearner::StrokeLearner() = default;
StrokeLearner::~StrokeLearner() = default;

StrokeGuess StrokeLearner::guess(const Dataset& dataset, int id, Job& job) {
    const std::scoped_lock lock(m_mutex);
    const KeepPages pages;
    const Item& shown = *dataset.find(id);
    if (!m_memory || m_memory->exposure != dataset.exposure) {
        m_memory = std::make_unique<Memory>(dataset.exposure, job);
    }
    job.yield();
    m_memory->current = {shown.hash, m_memory->mapsOf(dataset, shown)};
    std::vector<const Item*> painted;
    for (const Item& item : dataset.items) {
        painted.insert(painted.end(), item.isUsed() ? 1 : 0, &item);
    }
    // Those painted here before those from files, and much the same ones each time.
    std::ranges::sort(painted, {}, [id](const Item* item) {
        return std::tuple(item->id != id, item->origin != Origin::Hand, item->hash);
    });
    painted.resize(std::min<size_t>(painted.size(), mostOtherImages + 1));
    m_memory->samples.removeIf(
        [&](const auto& entry) { return !std::ranges::contains(painted, entry.key(), &Item::hash); });
    std::vector<PixelSamples> samples;
    QSet<int> classes;
    for (const Item* item : painted) {
        job.yield();
        samples.insert(samples.end(), item->id == id && painted.size() > 3 ? 2 : 1,
                       m_memory->samplesFor(dataset, *item));
        classes.unite({item->labels.begin(), item->labels.end()});
    }
    if (classes.size() < 2) {
        return {};
    }
    const at::Tensor chances =
        PixelHead(samples, dataset.classes.size(), job).logitsOf(m_memory->current.second).softmax(0);
    cv::Mat1f best = toMatrix(chances[0]);
    cv::Mat1f second(best.size(), 0.0F);
    cv::Mat1i labels(best.size(), 0);
    for (int label = 1; label < chances.size(0); ++label) {
        const cv::Mat own = toMatrix(chances[label]);
        labels.setTo(label, own > best);
        second = cv::max(cv::Mat(second), cv::Mat(cv::min(cv::Mat(best), own)));
        best = cv::max(cv::Mat(best), own);
    }
    StrokeGuess guess;
    cv::Mat(1 - best + second).convertTo(guess.doubts, CV_8U, 255);
    for (const auto& [label, mask] : masksIn(labels)) {
        guess.masks << boxAround(mask, label);
    }
    return guess;
}

} // namespace pupil
