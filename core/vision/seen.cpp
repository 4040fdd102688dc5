#include "core/vision/seen.h"

#include "core/dataset/copies.h"
#include "core/dataset/splitter.h"
#include "core/dataset/stacks.h"
#include "core/task/run_files.h"
#include "core/task/snapshot.h"
#include "core/vision/vision_task.h"

#include <QFile>
#include <QSet>

namespace pupil {
namespace {

/// A model of formats 1 to 5 that is away from its run knows its images by their paths.
std::optional<QList<Item>> imagesByPath(const Dataset& dataset, const QHash<QString, Split>& paths) {
    QList<Item> images = dataset.items;
    images.removeIf([&](const Item& item) { return !paths.contains(item.path); });
    for (Item& item : images) {
        item.split = paths[item.path];
    }
    return !images.isEmpty() && 2 * images.size() >= paths.size() ? std::optional(images) : std::nullopt;
}

/// The very same images and labels, split as they were, have the fingerprint that the model has.
std::optional<QList<Item>> imagesByFingerprint(Dataset dataset, const Provenance& provenance, Job& job) {
    if (fingerprintOf(dataset) != provenance.fingerprint) {
        dataset.splitRule = provenance.splitRule;
        for (Item& item : dataset.items) {
            if (item.placed == Item::Placed::Randomly) {
                item.placed = Item::Placed::NotYet;
            }
        }
        completeSplit(dataset, job);
    }
    dataset.items.removeIf([](const Item& item) { return !item.isUsed(); });
    return fingerprintOf(dataset) == provenance.fingerprint ? std::optional(dataset.items) : std::nullopt;
}

/// The images that a model was made from, each with its split. None if that cannot be told.
std::optional<QList<Item>> imagesBehind(const Provenance& provenance, const Dataset& dataset, Job& job) {
    if (!provenance.run.isEmpty() && QFile::exists(provenance.run + run_files::images)) {
        const Dataset run = readSnapshot(provenance.run);
        return run.items + run.inherited;
    }
    return provenance.paths.isEmpty() ? imagesByFingerprint(dataset, provenance, job)
                                      : imagesByPath(dataset, provenance.paths);
}

/// The contents among `strangers` that are copies of a training image, as after resizing. Where training
/// images that look alike are not related, they are a fixed camera's, and so is a new one that looks like
/// them.
QSet<ContentHash> copiesOfTraining(const QList<Item>& strangers, const QList<Item>& images, Job& job) {
    QList<ScannedImage> all;
    for (const Item& item : strangers.isEmpty() ? QList<Item>() : images + strangers) {
        all.append({.path = all.size() < images.size() ? "train/" : "test/",
                    .hash = item.hash,
                    .sketch = item.sketch,
                    .depth = item.depth});
    }
    markCopies(all, job);
    QHash<ContentHash, const Item*> originals; // by set of look-alikes; null where there is no single one
    for (qsizetype i = 0; i < all.size() - strangers.size(); ++i) {
        const Item& own = images[i];
        const Item*& first = *originals.tryInsert(all[i].copyGroup, &own).iterator;
        const bool isRelated = first != nullptr && (first->hash == own.hash ||
                                                    (own.cluster >= 0 && first->cluster == own.cluster));
        first = isRelated ? first : nullptr;
    }
    QSet<ContentHash> copies;
    for (const ScannedImage& image : all.last(strangers.size())) {
        if (const Item* original = image.copyGroup != 0 ? originals.value(image.copyGroup) : nullptr;
            original != nullptr && original->split == Split::Train) {
            copies << image.hash;
        }
    }
    return copies;
}

void placeAsInRun(Item& item, const Item& image) {
    item.split = image.split;
    item.group = item.group.isEmpty() ? image.group : item.group;
    if (item.cluster < 0 && image.cluster >= 0) { // the run may have had a label file that related them
        item.cluster = static_cast<int>(fileLimit) + image.cluster;
    }
}

/// Returns how many of the images' contents the dataset has.
qsizetype markLearnt(Dataset& dataset, const QList<Item>& images, const Provenance& provenance,
                     bool validatesOnRelatives, Job& job) {
    QHash<ContentHash, const Item*> known;
    QSet<int> trainedClusters;
    for (const Item& image : images) {
        const Item*& first = *known.tryInsert(fileHashOf(image), &image).iterator;
        first = image.split < first->split ? &image : first;
        trainedClusters << (image.split == Split::Train ? image.cluster : -1);
    }
    trainedClusters.remove(-1);
    QList<Item> strangers = dataset.items;
    strangers.removeIf([&](const Item& item) { return !item.isUsed() || known.contains(fileHashOf(item)); });
    const QSet<ContentHash> copies =
        provenance.splitRule.autoGroups ? copiesOfTraining(strangers, images, job) : QSet<ContentHash>();
    QSet<int> learntClusters;
    QSet<ContentHash> found;
    for (Item& item : dataset.items) {
        const Item* image = known.value(fileHashOf(item));
        item.isLearnt = image != nullptr
                            ? image->split == Split::Train || trainedClusters.contains(image->cluster)
                            : copies.contains(item.hash);
        if (image != nullptr) {
            found << fileHashOf(item);
            placeAsInRun(item, *image);
        }
        learntClusters << (item.isLearnt ? item.cluster : -1);
    }
    learntClusters.remove(-1);
    for (Item& item : dataset.items) {
        const Item* image = known.value(fileHashOf(item));
        const bool wasChecked = validatesOnRelatives && image != nullptr && image->split == Split::Valid;
        item.isLearnt = !wasChecked && (item.isLearnt || learntClusters.contains(item.cluster));
        item.split = item.isLearnt ? Split::Train : item.split;
    }
    return found.size();
}

QString unknownTrainingText() {
    return tr("The run that made this model is not on this machine, so Pupil cannot tell whether the model "
              "has learnt from any of these images. If you have that run, use the model in its folder.");
}

} // namespace

Overlap restoreSplits(Dataset& dataset, const ModelCard& card, Job& job) {
    const std::optional<QList<Item>> images = imagesBehind(card.provenance, dataset, job);
    if (!images) {
        return {.isKnown = !card.provenance.paths.isEmpty()};
    }
    const VisionTask& task = card.definition();
    Dataset restored = task.labelled(dataset, card);
    const qsizetype found = markLearnt(restored, *images, card.provenance, task.validatesOnRelatives(), job);
    QSet<ContentHash> own;
    for (const Item& image : *images) {
        if (!image.path.isEmpty()) { // as an inherited one's is
            own << fileHashOf(image);
        }
    }
    const bool isOwnData = found > 0 && 2 * found >= own.size();
    for (Item& item : restored.items) {
        item.excluded =
            item.excluded || (isOwnData && !own.contains(fileHashOf(item)) && task.leavesOut(item, dataset));
    }
    if (isOwnData) { // so that unchanged data has its run's fingerprint
        std::ranges::copy_if(*images, std::back_inserter(restored.inherited),
                             [](const Item& image) { return image.path.isEmpty(); });
    }
    if (isOwnData || dataset.total() > 0) {
        dataset = restored;
        dataset.recount();
    }
    return {.isKnown = true, .isOwnData = isOwnData};
}

Overlap restoreSplits(Dataset& dataset, const Provenance& provenance, Job& job) {
    const std::optional<QList<Item>> images = imagesBehind(provenance, dataset, job);
    if (!images) {
        return {};
    }
    const qsizetype found = markLearnt(dataset, *images, provenance, false, job);
    dataset.recount();
    return {.isKnown = true, .isOwnData = found > 0 && 2 * found >= images->size()};
}

QStringList inherit(Dataset& dataset, const ModelCard& earlier, Job& job) {
    const std::optional<QList<Item>> images = imagesBehind(earlier.provenance, dataset, job);
    if (!images) {
        return QStringList(earlier.provenance.paths.isEmpty() ? 1 : 0, unknownTrainingText());
    }
    Dataset marked = dataset;
    markLearnt(marked, *images, earlier.provenance, earlier.definition().validatesOnRelatives(), job);
    int moved = 0;
    QSet<ContentHash> present;
    for (qsizetype i = 0; Item& item : dataset.items) {
        if (marked.items[i++].isLearnt && item.isUsed()) {
            moved += std::exchange(item.split, Split::Train) != Split::Train ? 1 : 0;
            item.placed = Item::Placed::ByHand;
            present << fileHashOf(item);
        }
    }
    for (const Item& image : *images) {
        if (image.split == Split::Train && !present.contains(fileHashOf(image))) {
            present << fileHashOf(image);
            dataset.inherited.append(
                {.hash = fileHashOf(image), .sketch = image.sketch, .depth = image.depth});
        }
    }
    if (moved == 0) {
        return {};
    }
    for (Item& item : dataset.items) {
        if (item.placed == Item::Placed::Randomly && item.split == Split::Train) {
            item.placed = Item::Placed::NotYet;
        }
    }
    completeSplit(dataset, job);
    dataset.recount();
    return {
        fill(tr("Images that stay in training, because the model has already learnt from them: %1."), moved)};
}

QStringList overlapWarnings(const Dataset& dataset, const Overlap& overlap) {
    const auto learnt =
        std::ranges::count_if(dataset.items, [](const Item& item) { return item.isUsed() && item.isLearnt; });
    if (learnt > 0 && !overlap.isOwnData) {
        return {fill(tr("Images that do not count, because the model has learnt from them or from their "
                        "relatives: %1."),
                     learnt)};
    }
    return QStringList(overlap.isKnown ? 0 : 1, unknownTrainingText());
}

} // namespace pupil
