#include "core/dataset/folds.h"

#include "core/base/random.h"

namespace pupil {
namespace {

/// Images that go into one fold.
struct Bundle {
    QList<int> items;
    QMap<int, int> classes; ///< How many of each it has. The last class stands for numbers and for no class.
};

/// The largest first, because they are the hardest to place, and otherwise shuffled.
QList<Bundle> bundlesOf(const Dataset& dataset) {
    QMap<int, Bundle> bySet;
    QHash<int, int> firstOfCluster;
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (const Item& item = dataset.items[i]; item.isUsed() && item.split != Split::Test) {
            Bundle& bundle =
                bySet[item.cluster < 0 ? i : *firstOfCluster.tryInsert(item.cluster, i).iterator];
            bundle.items << i;
            const bool hasClasses = !dataset.isNumeric && !item.labels.isEmpty();
            for (const int label :
                 hasClasses ? item.labels : QList{static_cast<int>(dataset.classes.size())}) {
                ++bundle.classes[label];
            }
        }
    }
    QList<Bundle> inOrder = bySet.values();
    inOrder.removeIf([&](const Bundle& bundle) {
        return std::ranges::none_of(bundle.items, [&](int i) { return dataset.items[i].isTruth(); });
    });
    QList<Bundle> bundles;
    for (const int i : Random{dataset.splitRule.seed}.order(static_cast<int>(inOrder.size()))) {
        bundles << inOrder[i];
    }
    std::ranges::stable_sort(bundles, std::greater(),
                             [](const Bundle& bundle) { return bundle.items.size(); });
    return bundles;
}

} // namespace

QList<int> foldsOf(const Dataset& dataset, int count, Job& job) {
    const QList<Bundle> bundles = bundlesOf(dataset);
    if (bundles.size() < count) {
        throw Error(fill(tr("%1 folds need as many separate images or groups, and there are %2."), count,
                         bundles.size()),
                    tr("Use fewer folds, or add data."), Error::Kind::TooLittleData)
            .about(dataset.root);
    }
    QList<int> folds(dataset.items.size(), -1);
    QList<qsizetype> sizes(count);
    QHash<std::pair<int, int>, int> held; // by fold and class
    for (const Bundle& bundle : bundles) {
        job.yield();
        // The fold that has least of the bundle's classes, by their shares, and among those the smallest.
        const auto crowding = [&](int fold) {
            double sum = 0;
            for (const auto& [label, own] : bundle.classes.asKeyValueRange()) {
                const double all =
                    label < dataset.classes.size() ? dataset.classes[label].total() : dataset.total();
                sum += own / all * held.value({fold, label}) / all;
            }
            return std::pair(sum, sizes[fold]);
        };
        const int fold = std::ranges::min(std::views::iota(0, count), {}, crowding);
        sizes[fold] += bundle.items.size();
        for (const auto& [label, own] : bundle.classes.asKeyValueRange()) {
            held[{fold, label}] += own;
        }
        for (const int item : bundle.items) {
            folds[item] = fold;
        }
    }
    return folds;
}

Dataset holdingOut(Dataset dataset, const QList<int>& folds, int fold) {
    for (qsizetype i = 0; i < folds.size(); ++i) {
        if (folds[i] >= 0) {
            dataset.items[i].split = folds[i] == fold ? Split::Valid : Split::Train;
        }
    }
    dataset.splitRule.byFolders = false;
    dataset.recount();
    return dataset;
}

} // namespace pupil
