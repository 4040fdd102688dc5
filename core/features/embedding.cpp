#include "core/features/embedding.h"

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/device/device.h"
#include "core/features/feature_cache.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"
#include "core/imaging/sketch.h"
#include "core/jobs/prefetcher.h"
#include "core/tasks/images/embedder.h"

#include <opencv2/core.hpp>

namespace pupil {
namespace {

/// Appends rows within room that it reserves once, so that what it has handed out is never touched again.
class Builder {
public:
    Builder(Features known, qsizetype more)
        : m_features(std::move(known)), m_capacity(m_features.vectors.rows + static_cast<int>(more)) {}

    void add(const FeatureCache::Entry& entry) {
        const auto row = static_cast<int>(m_features.rows.size());
        if (m_room.empty()) {
            m_room.create(m_capacity, entry.vector.cols, CV_32F);
            std::copy_n(m_features.vectors.ptr<float>(), m_features.vectors.total(), m_room.ptr<float>());
        }
        if (entry.vector.cols != m_room.cols) {
            throw Error(tr("The cache of embeddings is damaged."),
                        tr("Delete the folder \"features\" in Pupil's cache."));
        }
        cv::normalize(entry.vector, m_room.row(row));
        m_features.lengths << static_cast<float>(cv::norm(entry.vector));
        m_features.vectors = m_room.rowRange(0, row + 1);
        m_features.sharpness << entry.sharpness;
        m_features.rows[entry.hash] = row;
    }

    [[nodiscard]] const Features& features() const { return m_features; }

private:
    Features m_features;
    int m_capacity;
    cv::Mat m_room;
};

/// Shuffled, so that a part stands for the whole, but with the labels that the user set first.
QList<const Item*> itemsLacking(const Dataset& dataset, const Features& known) {
    QList<const Item*> items;
    QSet<ContentHash> seen;
    for (const int i : Random{1}.order(static_cast<int>(dataset.items.size()))) {
        if (const Item& item = dataset.items[i];
            item.isAtHand() && known.rowOf(item) < 0 && !seen.contains(item.hash)) {
            seen << item.hash;
            items << &item;
        }
    }
    std::ranges::stable_partition(items, [](const Item* item) { return item->origin == Origin::Hand; });
    return items;
}

struct Input {
    cv::Mat pixels; ///< Empty if the file has gone or changed since the scan.
    float sharpness = 0;
};

Input inputFor(const QString& file, const Item& item, const Framing& framing) {
    try {
        if (hashOf(readFile(file, pictureByteLimit)) != item.hash) {
            return {};
        }
        const Pipeline pipeline(framing);
        const Presized picture = pipeline.presize(file);
        const cv::Mat pixels = pipeline.render(picture);
        // Enlarging would make every small picture look blurred.
        return {.pixels = pixels,
                .sharpness = sharpnessOf(std::min(item.size.width(), item.size.height()) < framing.size
                                             ? picture.pixels
                                             : pixels)};
    } catch (const Error&) {
        return {};
    }
}

QList<FeatureCache::Entry> nextBatch(Prefetcher<Input>& inputs, const QList<const Item*>& items,
                                     const Embedder& embedder) {
    QList<FeatureCache::Entry> entries;
    std::vector<cv::Mat> pictures;
    while (inputs.position() < items.size() && entries.size() < embedder.batchSize()) {
        const ContentHash hash = items[inputs.position()]->hash;
        if (const Input input = inputs.take(); !input.pixels.empty()) {
            entries.append({.hash = hash, .sharpness = input.sharpness});
            pictures.push_back(input.pixels);
        }
    }
    const cv::Mat vectors = pictures.empty() ? cv::Mat() : embedder.embed(pictures);

    for (int i = 0; i < vectors.rows; ++i) {
        entries[i].vector = vectors.row(i);
    }
    return entries;
}

} // namespace

QString cacheNameOf(const EmbeddingConfig& config) {
    const bool isFile = config.weights != pretrainedWeights && config.weights != noWeights;
    const QString weights =
        isFile ? QString::number(hashOf(readFile(config.weights, std::numeric_limits<int>::max())), 16)
               : config.weights;
    return fill("%1-%2-%3-%4", backboneNamed(config.model).key, weights, config.size,
                keyOf(resizeChoices, config.resize));
}

qsizetype countUncached(const Dataset& dataset, const EmbeddingConfig& config, Job& job) {
    FeatureCache cache(cacheNameOf(config));
    return std::ranges::count_if(itemsLacking(dataset, {}), [&](const Item* item) {
        job.yield();
        return !cache.find(item->hash);
    });
}

Features embed(const Dataset& dataset, const EmbeddingConfig& config, Job& job, const Features& known,
               const std::function<void(const Features&)>& partial) {
    QList<const Item*> items = itemsLacking(dataset, known);
    if (items.isEmpty()) {
        return known;
    }
    Builder builder(known, items.size());
    FeatureCache cache(cacheNameOf(config));
    const QString stage = tr("Studying pictures");
    const qsizetype total = items.size();
    qsizetype looked = 0;
    items.removeIf([&](const Item* item) {
        job.report(tr("Reading the cache"), looked++, total);
        const auto entry = cache.find(item->hash);
        if (entry) {
            builder.add(*entry);
        }
        return entry.has_value();
    });
    if (items.isEmpty()) {
        return builder.features();
    }

    double nextPartial = 0;
    const auto offerPartial = [&] {
        if (partial && job.seconds() >= nextPartial && !builder.features().vectors.empty()) {
            partial(builder.features());
            nextPartial = job.seconds() + 3 + builder.features().vectors.rows * 5e-4;
        }
    };
    offerPartial();
    const Embedder embedder({.model = config.model,
                             .weights = config.weights,
                             .size = config.size,
                             .device = chooseDevice(config.device, listDevices()).name},
                            job);
    Prefetcher<Input> inputs({.end = items.size(), .ahead = 2 * embedder.batchSize()}, [&](qint64 i) {
        return inputFor(dataset.fileOf(*items.at(i)), *items.at(i),
                        {.size = config.size, .resize = config.resize});
    });
    while (inputs.position() < items.size()) {
        job.report(stage, total - items.size() + inputs.position(), total);
        const auto entries = nextBatch(inputs, items, embedder);
        cache.add(entries);
        for (const FeatureCache::Entry& entry : entries) {
            builder.add(entry);
        }
        offerPartial();
    }
    return builder.features();
}

} // namespace pupil
