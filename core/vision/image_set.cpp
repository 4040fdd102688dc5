#include "core/vision/image_set.h"

#include <QElapsedTimer>

#include <opencv2/core.hpp>

#include <ranges>

namespace pupil {

namespace {

bool isExampleIn(const Item& item, std::optional<Split> split) {
    return (split == Split::Train ? item.isUsed() : item.isTruth()) &&
           (split ? item.split == *split : !item.isLearnt);
}

} // namespace

QDataStream& operator<<(QDataStream& stream, const Example& example) {
    return stream << example.file << example.labels << example.hash << example.item << example.value
                  << example.cluster << example.place;
}

QDataStream& operator>>(QDataStream& stream, Example& example) {
    return stream >> example.file >> example.labels >> example.hash >> example.item >> example.value >>
           example.cluster >> example.place;
}

QList<Example> examplesOf(const Dataset& dataset, const QStringList& classes, std::optional<Split> split) {
    QList<int> labels;
    for (const ClassInfo& info : dataset.classes) {
        labels << static_cast<int>(classes.indexOf(info.name));
    }
    QList<Example> examples;
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& item = dataset.items[i];
        const auto known = item.labelsAmong(labels);
        if (known && isExampleIn(item, split)) {
            examples.append({.file = dataset.fileOf(item),
                             .labels = *known,
                             .hash = item.hash,
                             .item = i,
                             .cluster = item.cluster});
        }
    }
    return examples;
}

QList<Example> numberedExamplesOf(const Dataset& dataset, std::optional<Split> split) {
    QList<Example> examples;
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (const Item& item = dataset.items[i]; isExampleIn(item, split) && item.number) {
            examples.append({.file = dataset.fileOf(item),
                             .hash = item.hash,
                             .item = i,
                             .value = *item.number,
                             .cluster = item.cluster});
        }
    }
    return examples;
}

QList<Example> sampleOf(const QList<Example>& examples, int most, quint32 seed) {
    QList<Example> sample;
    for (const int i : Random{seed}.order(static_cast<int>(examples.size())) | std::views::take(most)) {
        sample << examples[i];
    }
    return sample;
}

double balancingWeight(const ClassInfo& info, const Dataset& dataset) {
    const double rarity = static_cast<double>(dataset.count(Split::Train)) / info.count(Split::Train);
    return dataset.multiLabel ? std::max(1.0, rarity - 1) : rarity;
}

void mixUp(Batch& batch, double strength, Random random) {
    const std::vector<cv::Mat> images = std::exchange(batch.images, {});
    for (size_t i = 0; i < images.size(); ++i) {
        // Jöhnk's method, in logarithms so that a small strength does not underflow.
        double own = 0;
        double other = 0;
        do {
            own = std::log1p(-random.unit()) / strength;
            other = std::log1p(-random.unit()) / strength;
        } while (std::exp(own) + std::exp(other) > 1);
        const double share = batch.ownShares.emplace_back(1 / (1 + std::exp(-std::abs(own - other))));
        cv::Mat& blend = batch.images.emplace_back();
        if (const cv::Mat& next = images[(i + 1) % images.size()]; !images[i].empty() && !next.empty()) {
            cv::addWeighted(images[i], share, next, 1 - share, 0, blend);
        }
    }
}

ImageSet::ImageSet(QList<Example> examples, Pipeline pipeline, std::optional<qint64> memoryBudget)
    : m_examples(std::move(examples)), m_pipeline(std::move(pipeline)) {
    if (memoryBudget) {
        m_cache.emplace(m_examples.size(), *memoryBudget);
    }
}

Batch ImageSet::trainingBatch(std::uint64_t seed, qint64 step, int stepsPerEpoch,
                              const std::function<bool(int, int)>& wanted) {
    const auto epoch = static_cast<std::uint64_t>(step / stepsPerEpoch);
    Batch batch;
    const std::vector<int> indexes = m_order.members(seed, step, stepsPerEpoch);
    for (int position = 0; const int index : indexes) {
        batch.labels.append(m_examples.at(index).labels);
        batch.values << m_examples.at(index).value;
        if (!wanted || wanted(position++, static_cast<int>(indexes.size()))) {
            const int place = m_examples.at(index).place;
            append(batch, index, sampleRandom(seed, epoch, place < 0 ? index : place));
        } else {
            batch.images.emplace_back();
        }
    }
    return batch;
}

cv::Mat ImageSet::image(int index) {
    Batch batch;
    append(batch, index, {});
    return batch.images.front();
}

void ImageSet::append(Batch& batch, int index, Random random) {
    QElapsedTimer timer;
    timer.start();
    std::optional<Presized> image = m_cache ? m_cache->find(index) : std::nullopt;
    if (!image) {
        image = m_pipeline.presize(m_examples.at(index).file);
        if (m_cache) {
            m_cache->keep(index, *image);
        }
    }
    const qint64 decoded = timer.nsecsElapsed();
    batch.images.push_back(m_pipeline.render(*image, random));
    batch.decodeSeconds += static_cast<double>(decoded) * 1e-9;
    batch.augmentSeconds += static_cast<double>(timer.nsecsElapsed() - decoded) * 1e-9;
}

} // namespace pupil
