#include "core/embeddings/embedding.h"

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/dataset/stack_scan.h"
#include "core/device/doctor.h"
#include "core/device/drivers.h"
#include "core/distributed/sharing.h"
#include "core/embeddings/feature_cache.h"
#include "core/imaging/channels.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"
#include "core/imaging/sketch.h"
#include "core/jobs/prefetcher.h"
#include "core/vision/embedder.h"
#include "core/vision/image_settings.h"

#include <QJsonDocument>

#include <opencv2/core.hpp>

#include <numeric>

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
                        tr("Delete the folder \"features\" in Pupil's cache."), Error::Kind::Damaged);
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

/// Some images, and the cache for their precision.
struct Share {
    bool allowsInt8 = false;
    QList<const Item*> items;
    std::unique_ptr<FeatureCache> cache;
};

/// Held-out images get the features that the finished model will compute, so that their score is its score.
std::vector<Share> sharesOf(const Dataset& dataset, const EmbeddingConfig& config, const Features& known) {
    QSet<ContentHash> heldOut;
    for (const Item& item : dataset.items) {
        if (item.isUsed() && item.split != Split::Train) {
            heldOut << item.hash;
        }
    }
    // Smaller inputs are quick anyway, and so alike that int8's error costs their probe up to a point.
    constexpr int smallestForInt8 = 128;
    const int side = config.ensemble.value(0, {.backbone = config.model}).inputSide(config.framing.size);
    const bool gains = backboneNamed(config.model).patch > 0 && side >= smallestForInt8 && int8IsAllowed();
    const QList<const Item*> lacking = itemsLacking(dataset, known);
    std::vector<Share> shares;
    for (const bool allowsInt8 : {true, false}) {
        QList<const Item*> items = lacking;
        items.removeIf(
            [&](const Item* item) { return (gains && !heldOut.contains(item->hash)) != allowsInt8; });
        if (!items.isEmpty()) {
            shares.emplace_back(allowsInt8, items,
                                std::make_unique<FeatureCache>(cacheNameOf(config, dataset.exposure) +
                                                               (allowsInt8 ? "-int8" : "")));
        }
    }
    return shares;
}

qsizetype countIn(const std::vector<Share>& shares) {
    return std::transform_reduce(shares.begin(), shares.end(), qsizetype{0}, std::plus(),
                                 [](const Share& share) { return share.items.size(); });
}

Framing framingWith(Framing framing, const Exposure& exposure) {
    framing.exposure = exposure;
    return framing;
}

Error changedSinceScan(const QString& file) {
    return Error(tr("The file has changed since the folder was scanned."), tr("Scan the folder again."),
                 Error::Kind::Changed)
        .about(file);
}

struct Input {
    cv::Mat pixels; ///< Empty if the file has gone or changed since the scan.
    float sharpness = 0;
};

/// The images to embed.
struct Sources {
    QStringList files;
    QList<ContentHash> hashes;
    QList<int> shorterSides;
    Framing framing;
    Augmentation augmentation;
    bool allowsInt8 = false;
};

Input inputFor(const Sources& sources, int i) {
    const QString& file = sources.files[i];
    const Framing& framing = sources.framing;
    try {
        if (hashOfImage(file) != sources.hashes[i]) {
            return {};
        }
        const Pipeline pipeline(framing, sources.augmentation);
        const Presized image = pipeline.presize(file);
        const cv::Mat pixels = pipeline.render(image, {sources.hashes[i]});
        // Enlarging would make every small image look blurred.
        return {.pixels = pixels,
                .sharpness =
                    sharpnessOf(compositeOf(sources.shorterSides[i] < framing.size ? image.pixels : pixels))};
    } catch (const Error&) {
        return {};
    }
}

/// All workers call it, and the first gets each batch.
void embedAll(const Sources& sources, const Embedder& embedder, Job& job, const QString& stage,
              const std::function<void(const QList<FeatureCache::Entry>&)>& take) {
    const Shards shards(sources.files.size(), embedder.batchSize(), job);
    Prefetcher<Input> inputs({.end = std::ssize(shards.own()), .ahead = 2 * embedder.batchSize()},
                             [&](qint64 i) { return inputFor(sources, shards.own()[i]); });
    const auto make = [&](int count) {
        QList<std::pair<ContentHash, float>> read;
        std::vector<cv::Mat> images;
        for (int i = 0; i < count; ++i) {
            const ContentHash hash = sources.hashes[shards.own()[inputs.position()]];
            if (const Input input = inputs.take(); !input.pixels.empty()) {
                read.emplace_back(hash, input.sharpness);
                images.push_back(input.pixels);
            }
        }
        return pack(read, images.empty() ? cv::Mat() : embedder.embed(images, sources.allowsInt8));
    };
    shards.run(stage, make, [&](int /*first*/, const QByteArray& bytes) {
        QList<std::pair<ContentHash, float>> read;
        cv::Mat vectors;
        unpack(bytes, read, vectors);
        QList<FeatureCache::Entry> entries;
        for (int row = 0; const auto& [hash, sharpness] : std::as_const(read)) {
            entries.append({.hash = hash, .vector = vectors.row(row++), .sharpness = sharpness});
        }
        take(entries);
    });
}

} // namespace

QString cacheNameOf(const EmbeddingConfig& config, const Exposure& exposure) {
    QString weights = fill("%1%2", noWeights, config.seed);
    if (config.weights == pretrainedWeights) {
        weights = QString::fromLatin1(backboneNamed(config.model).weights.sha256.left(16));
    } else if (config.weights != noWeights) {
        weights = QString::number(hashOf(readFile(config.weights, std::numeric_limits<int>::max())), 16);
    }
    QJsonObject input = toJson(framingWith(config.framing, exposure));
    if (!config.ensemble.isEmpty() || config.augmentation != Augmentation()) {
        input["ensemble"] = toJson(config.ensemble);
        input["augment"] = toJson(config.augmentation);
    }
    return fill("%1-%2-%3-%4-%5", backboneNamed(config.model).key, weights, config.framing.size,
                keyOf(resizeChoices, config.framing.resize),
                QString::number(hashOf(QJsonDocument(input).toJson()), 16));
}

qsizetype countUncached(const Dataset& dataset, const EmbeddingConfig& config, Job& job) {
    qsizetype count = 0;
    for (const Share& share : sharesOf(dataset, config, {})) {
        count += std::ranges::count_if(share.items, [&](const Item* item) {
            job.yield();
            return !share.cache->find(item->hash);
        });
    }
    return count;
}

Features embed(const Dataset& dataset, const EmbeddingConfig& config, Job& job, const Features& known,
               const std::function<void(const Features&)>& partial) {
    std::vector<Share> shares = sharesOf(dataset, config, known);
    if (shares.empty()) {
        return known;
    }
    const qsizetype total = countIn(shares);
    Builder builder(known, total);
    for (qsizetype looked = 0; Share& share : shares) {
        share.items.removeIf([&](const Item* item) {
            job.report(tr("Reading the cache"), looked++, total);
            const auto entry = share.cache->find(item->hash);
            if (entry) {
                builder.add(*entry);
            }
            return entry.has_value();
        });
    }
    std::erase_if(shares, [](const Share& share) { return share.items.isEmpty(); });
    if (shares.empty()) {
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
    const QString device = deviceForInference(config.device, job);
    const Framing framing = framingWith(config.framing, dataset.exposure);
    const Embedder embedder(
        config.model, framing,
        {.training = {.weights = config.weights, .seed = config.seed}, .machine = {.device = device}}, job,
        config.ensemble);
    for (const Share& share : shares) {
        Sources sources{
            .framing = framing, .augmentation = config.augmentation, .allowsInt8 = share.allowsInt8};
        for (const Item* item : share.items) {
            sources.files << dataset.fileOf(*item);
            sources.hashes << item->hash;
            sources.shorterSides << std::min(item->size.width(), item->size.height());
        }
        instruct(job, Instruction::Embed, [&] {
            return pack(embedder.toBytes(), device, sources.files, sources.hashes, sources.shorterSides,
                        toJson(sources.framing), toJson(sources.augmentation), sources.allowsInt8);
        });
        const QString stage =
            share.allowsInt8 || shares.size() == 1 ? tr("Embedding images") : tr("Embedding held-out images");
        embedAll(sources, embedder, job, stage, [&](const QList<FeatureCache::Entry>& entries) {
            share.cache->add(entries);
            for (const FeatureCache::Entry& entry : entries) {
                builder.add(entry);
            }
            offerPartial();
        });
    }
    return builder.features();
}

void helpToEmbed(const QByteArray& details, Job& job) {
    QByteArray weights;
    QString device;
    Sources sources;
    QJsonObject framing;
    QJsonObject augmentation;
    unpack(details, weights, device, sources.files, sources.hashes, sources.shorterSides, framing,
           augmentation, sources.allowsInt8);
    sources.augmentation = augmentationFromJson(augmentation);
    sources.framing = framingFromJson(framing);
    embedAll(sources, Embedder(weights, deviceOfWorker(device, placeOf(job).localRank)), job, {}, {});
}

void requireFeatures(const Dataset& dataset, const Features& features, const Framing& framing) {
    for (const Item& item : dataset.items) {
        if (features.rowOf(item) < 0) {
            std::ignore =
                Pipeline(framing).presize(dataset.fileOf(item)); // has the better words if it is unreadable
            throw changedSinceScan(dataset.fileOf(item));
        }
    }
}

void requireAsScanned(const QString& file, ContentHash hash) {
    if (hashOfImage(file) != hash) {
        throw changedSinceScan(file);
    }
}

} // namespace pupil
