#include "core/dataset/stacks.h"

#include "core/dataset/labelling.h"
#include "core/dataset/stack_scan.h"

namespace pupil {
namespace {

/// The ids of the images that are these parts of a file. The file's own stands for the default view.
QList<int> imagesOf(int id, const ScannedImage& file, const QStringList& parts, const PartIndex& index) {
    QList<int> ids;
    for (const QString& part : parts) {
        ids << (part.isEmpty() ? id : index.find(file, part));
    }
    ids.removeAll(-1);
    return ids;
}

/// Whatever the view, a file is on the side that it or any of its parts was on before.
QHash<ContentHash, Split> sidesOfFiles(const Scan& scan, const QHash<int, Split>& earlier) {
    QHash<ContentHash, Split> sides;
    for (int id = 0; id < scan.images.size(); ++id) {
        if (const auto side = earlier.constFind(id); side != earlier.cend()) {
            sides.tryInsert(hashWithPart(scan.images[id].hash, scan.images[id].part), *side);
        }
    }
    return sides;
}

void lengthen(StackFacts& longest, const StackFacts& facts) {
    longest.series = std::max(longest.series, facts.series);
    longest.slices = std::max(longest.slices, facts.slices);
    longest.times = std::max(longest.times, facts.times);
}

} // namespace

ViewedStacks::ViewedStacks(const Scan& all, Curation decided, const StackView& view)
    : scan(all), curation(std::move(decided)) {
    const PartIndex index(all);
    if (index.isEmpty() && view == StackView()) {
        return;
    }
    const QHash<ContentHash, Split> sides = sidesOfFiles(all, curation.randomSplit);
    QList<bool> isShown(all.images.size());
    for (int id = 0; id < all.images.size(); ++id) {
        const ScannedImage& file = all.images[id];
        if (!file.part.isEmpty()) {
            continue;
        }
        const QStringList parts = index.partsFor(file, view);
        QList<int> images = imagesOf(id, file, parts, index);
        // A stack that was excluded as a whole stays whole, so that it can be included again.
        if (curation.decisions.value(id).presence != Presence::Included) {
            images = {id};
        } else if (parts.size() == 1 && !images.isEmpty()) {
            scan.images[id].takeLooksOf(all.images[std::exchange(images.first(), id)]);
        }
        for (const int image : std::as_const(images)) {
            isShown[image] = true;
            if (image != id) {
                fileIds[image] = id;
                scan.images[image] = file;
                scan.images[image].takeLooksOf(all.images[image]);
                scan.images[image].part = all.images[image].part;
            }
            if (const auto side = sides.constFind(file.hash); side != sides.cend()) {
                curation.randomSplit.tryInsert(image, *side);
            }
        }
    }
    handDown(curation.decisions);
    handDown(curation.found.entries);
    for (int id = 0; id < isShown.size(); ++id) {
        if (!isShown[id]) {
            curation.decisions[id].presence = Presence::Withdrawn;
        }
    }
}

void ViewedStacks::handDown(QHash<int, Decision>& decisions) const {
    for (const auto& [id, fileId] : fileIds.asKeyValueRange()) {
        decisions.insert(id, filledIn(decisions.value(id), decisions.value(fileId)));
    }
}

void ViewedStacks::markParts(Dataset& dataset) const {
    for (qsizetype i = 0; !fileIds.isEmpty() && i < dataset.items.size(); ++i) {
        Item& item = dataset.items[i];
        item.fileId = fileIds.value(item.id, -1);
        item.part = scan.images[item.id].part;
        item.hash = hashWithPart(item.hash, item.part);
    }
}

bool hasParts(const Dataset& dataset) {
    return std::ranges::any_of(dataset.items, [](const Item& item) { return item.fileId >= 0; });
}

Dataset wholeFilesOf(Dataset dataset) {
    if (!hasParts(dataset)) {
        return dataset;
    }
    QMap<int, Item> files;
    for (const Item& item : std::as_const(dataset.items)) {
        const int id = item.fileId < 0 ? item.id : item.fileId;
        if (const auto file = files.constFind(id);
            file == files.cend() || (!file->isUsed() && item.isUsed())) {
            Item& whole = files[id] = item;
            whole.id = id;
            whole.hash = fileHashOf(item);
            whole.part.clear();
            whole.fileId = -1;
        }
    }
    dataset.items = files.values();
    return dataset;
}

Dataset filesAndPartsOf(const Dataset& dataset) {
    Dataset all = wholeFilesOf(dataset);
    for (const Item& item : dataset.items) {
        if (item.fileId >= 0) {
            Item& part = all.items.emplace_back(item);
            part.path += std::exchange(part.part, {});
        }
    }
    if (hasParts(dataset)) {
        std::ranges::sort(all.items, {}, &Item::id);
    }
    return all;
}

ContentHash fileHashOf(const Item& item) {
    return hashWithPart(item.hash, item.part);
}

StackFacts longestAxesIn(const Scan& scan) {
    StackFacts longest;
    for (const ScannedImage& image : scan.images) {
        if (!image.missing) {
            lengthen(longest, image.depth.stack);
        }
    }
    return longest;
}

StackFacts longestAxesIn(const Dataset& dataset) {
    StackFacts longest;
    for (const Item& item : dataset.items) {
        if (item.isAtHand()) {
            lengthen(longest, item.depth.stack);
        }
    }
    return longest;
}

QString stackText(const StackFacts& longest, const StackView& view) {
    QStringList sentences;
    if (longest.series > 1) {
        sentences << fill(tr("Files have up to %1 series, of which number %2 is used."), longest.series,
                          view.series + 1);
    }
    const auto steps = [](const QString& length, int chosen) {
        if (chosen == StackView::projected) {
            return fill(tr("Files have up to %1, which are projected to each pixel's highest value."),
                        length);
        }
        return chosen == StackView::each
                   ? fill(tr("Files have up to %1, each of which is an image."), length)
                   : fill(tr("Files have up to %1, of which number %2 is used."), length, chosen + 1);
    };
    if (longest.slices > 1) {
        sentences << steps(fill(tr("%1 slices"), longest.slices), view.z);
    }
    if (longest.times > 1) {
        sentences << steps(fill(tr("%1 time points"), longest.times), view.t);
    }
    return sentences.join(u' ');
}

} // namespace pupil
