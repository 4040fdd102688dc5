#include "core/quality/duplicates.h"

#include "core/base/partition.h"

namespace pupil {
namespace {

constexpr float leastLikeness = 0.9F;
/// Measured against the surroundings, because in some datasets everything looks alike.
constexpr float nearness = 0.25F;

bool areDuplicates(int row, const Neighbour& other, const Neighbours& neighbours) {
    const float surroundings =
        1 - std::max(neighbours[row].back().likeness, neighbours[other.row].back().likeness);
    return other.likeness >= leastLikeness && 1 - other.likeness < nearness * surroundings;
}

} // namespace

QList<QList<const Item*>> duplicateSets(const Dataset& dataset, const Features& features,
                                        const Neighbours& neighbours) {
    Partition sets(dataset.items.size());
    QHash<ContentHash, int> firstOfGroup;
    std::vector<int> itemOfRow(neighbours.size(), -1);
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& item = dataset.items[i];
        if (item.copyGroup != 0) {
            sets.join(i, *firstOfGroup.tryInsert(item.copyGroup, i).iterator);
        }
        if (const int row = features.rowOf(item); row >= 0) {
            itemOfRow[row] = i;
        }
    }
    for (int row = 0; row < std::ssize(neighbours); ++row) {
        for (const Neighbour& other : neighbours[row]) {
            if (itemOfRow[row] >= 0 && itemOfRow[other.row] >= 0 && areDuplicates(row, other, neighbours)) {
                sets.join(itemOfRow[row], itemOfRow[other.row]);
            }
        }
    }
    QList<QList<const Item*>> members(dataset.items.size());
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (dataset.items[i].isAtHand()) {
            members[sets.find(i)] << &dataset.items[i];
        }
    }
    members.removeIf([](const QList<const Item*>& set) { return set.size() < 2; });
    for (QList<const Item*>& set : members) {
        std::ranges::stable_sort(set, std::greater(), [&](const Item* item) {
            return std::tuple(item->isLabelled(), qint64{item->size.width()} * item->size.height(),
                              features.sharpness.value(features.rowOf(*item)));
        });
    }
    return members;
}

} // namespace pupil
