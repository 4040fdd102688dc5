#include "core/tasks/images/picture_set.h"

#include "core/dataset/good_parts.h"
#include "core/dataset/label_numbers.h"

#include <QElapsedTimer>

#include <opencv2/core.hpp>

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

QList<Example> examplesFor(const Dataset& dataset, const ModelCard& card, std::optional<Split> split) {
    if (card.normal) {
        const qsizetype normal = dataset.classNames().indexOf(normalClassIn(dataset, *card.normal));
        QList<Example> examples =
            normal < 0 ? QList<Example>() : examplesOf(dataset, dataset.classNames(), split);
        for (Example& example : examples) {
            example.labels = {example.labels.contains(normal) ? 0 : 1};
        }
        return examples;
    }
    if (!card.scale) {
        return examplesOf(dataset, card.classes, split);
    }
    const QList<double> numbers = numbersOfClasses(dataset);
    QList<Example> examples;
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& item = dataset.items[i];
        if (isExampleIn(item, split) && item.labels.size() == 1 &&
            !std::isnan(numbers[item.labels.first()])) {
            examples.append({.file = dataset.fileOf(item),
                             .hash = item.hash,
                             .item = i,
                             .value = numbers[item.labels.first()],
                             .cluster = item.cluster});
        }
    }
    return examples;
}

double balancingWeight(const ClassInfo& info, const Dataset& dataset) {
    const double rarity = static_cast<double>(dataset.count(Split::Train)) / info.count(Split::Train);
    return dataset.multiLabel ? std::max(1.0, rarity - 1) : rarity;
}

void mixUp(Batch& batch, double strength, Random random) {
    const std::vector<cv::Mat> pictures = std::exchange(batch.pictures, {});
    for (size_t i = 0; i < pictures.size(); ++i) {
        // Jöhnk's method, in logarithms so that a small strength does not underflow.
        double own = 0;
        double other = 0;
        do {
            own = std::log1p(-random.unit()) / strength;
            other = std::log1p(-random.unit()) / strength;
        } while (std::exp(own) + std::exp(other) > 1);
        const double share = batch.ownShares.emplace_back(1 / (1 + std::exp(-std::abs(own - other))));
        cv::Mat& blend = batch.pictures.emplace_back();
        if (const cv::Mat& next = pictures[(i + 1) % pictures.size()];
            !pictures[i].empty() && !next.empty()) {
            cv::addWeighted(pictures[i], share, next, 1 - share, 0, blend);
        }
    }
}

PictureSet::PictureSet(QList<Example> examples, Pipeline pipeline, std::optional<qint64> memoryBudget)
    : m_examples(std::move(examples)), m_pipeline(std::move(pipeline)) {
    if (memoryBudget) {
        m_cache.emplace(m_examples.size(), *memoryBudget);
    }
}

Batch PictureSet::trainingBatch(std::uint64_t seed, qint64 step, int stepsPerEpoch,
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
            batch.pictures.emplace_back();
        }
    }
    return batch;
}

cv::Mat PictureSet::picture(int index) {
    Batch batch;
    append(batch, index, {});
    return batch.pictures.front();
}

void PictureSet::append(Batch& batch, int index, Random random) {
    QElapsedTimer timer;
    timer.start();
    std::optional<Presized> picture = m_cache ? m_cache->find(index) : std::nullopt;
    if (!picture) {
        picture = m_pipeline.presize(m_examples.at(index).file);
        if (m_cache) {
            m_cache->keep(index, *picture);
        }
    }
    const qint64 decoded = timer.nsecsElapsed();
    batch.pictures.push_back(m_pipeline.render(*picture, random));
    batch.decodeSeconds += static_cast<double>(decoded) * 1e-9;
    batch.augmentSeconds += static_cast<double>(timer.nsecsElapsed() - decoded) * 1e-9;
}

} // namespace pupil
