#include "core/dataset/splitter.h"

#include "core/dataset/hold_out.h"
#include "core/jobs/parallel.h"

#include <QCryptographicHash>
#include <QSet>
#include <QtEndian>

namespace pupil {
namespace {

using Placed = Item::Placed;

/// The classes that the split keeps in proportion. Numbers count as one.
std::span<const int> strataOf(const Dataset& dataset, const Item& item) {
    return dataset.isNumeric ? std::span<const int>() : item.labels;
}

/// Some of a dataset's images, in the order of the seed.
struct Shuffled {
    std::vector<int> items;
    std::vector<Candidate> candidates;
};

Shuffled shuffled(const Dataset& dataset, const std::function<bool(const Item&)>& isWanted, Job& job) {
    std::vector<std::pair<quint64, int>> ranked;
    for (int i = 0; i < dataset.items.size(); ++i) {
        if (isWanted(dataset.items[i])) {
            ranked.emplace_back(0, i);
        }
    }
    const QByteArray seed = QByteArray::number(dataset.splitRule.seed) + ':';
    inParallel(std::ssize(ranked), job, [&](qsizetype first, qsizetype end) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        for (auto& [rank, item] : std::span(ranked).subspan(first, end - first)) {
            hash.reset();
            hash.addData(seed);
            // macOS spells accented names in decomposed form.
            hash.addData(dataset.items[item].name().normalized(QString::NormalizationForm_C).toUtf8());
            rank = qFromBigEndian<quint64>(hash.resultView().constData());
        }
    });
    std::ranges::sort(ranked);
    Shuffled result;
    for (const auto& [rank, i] : ranked) {
        result.items.push_back(i);
        result.candidates.push_back(
            {.cluster = dataset.items[i].cluster, .classes = strataOf(dataset, dataset.items[i])});
    }
    return result;
}

QSet<int> clustersWith(const Dataset& dataset, const std::function<bool(const Item&)>& condition) {
    QSet<int> clusters;
    for (const Item& item : dataset.items) {
        if (item.cluster >= 0 && condition(item)) {
            clusters << item.cluster;
        }
    }
    return clusters;
}

bool isPlacedIn(const Item& item, Split split) {
    return item.isUsed() && item.placed != Placed::NotYet && item.split == split;
}

QSet<int> validatedClasses(const Dataset& dataset) {
    QSet<int> classes;
    for (const Item& item : dataset.items) {
        if (item.isTruth() && isPlacedIn(item, Split::Valid)) {
            const std::span<const int> strata = strataOf(dataset, item);
            classes.unite(strata.empty() ? QSet{-1} : QSet(strata.begin(), strata.end()));
        }
    }
    return classes;
}

/// If that takes a class's last validation image, the training images are left for the random split.
void moveLeaksToTraining(Dataset& dataset) {
    const QSet<int> trained =
        clustersWith(dataset, [](const Item& item) { return isPlacedIn(item, Split::Train); });
    const auto leaks = [&](const Item& item) {
        return isPlacedIn(item, Split::Valid) && trained.contains(item.cluster);
    };
    const QStringList paths = trained.isEmpty() ? QStringList() : dataset.pathsWhere(leaks);
    if (paths.isEmpty()) {
        return;
    }
    const QSet<int> before = validatedClasses(dataset);
    for (Item& item : dataset.items) {
        item.split = leaks(item) ? Split::Train : item.split;
    }
    const bool leavesGap = validatedClasses(dataset) != before;
    for (Item& item : dataset.items) {
        item.placed = leavesGap && item.split == Split::Train ? Placed::NotYet : item.placed;
    }
    dataset.splitWarnings << fill(
        tr("Validation images that do not count, because training has a copy of each or others of its group: "
           "%1, such as \"%2\". They go to training.%3"),
        paths.size(), paths.first(),
        leavesGap ? fill(tr(" That leaves a class with none, so %1 of each class is held out."),
                         percentText(dataset.splitRule.validShare))
                  : QString());
}

/// A cluster follows a member that folders or a move have placed, and else its earlier side, if it had just
/// one.
void followPlacedMembers(Dataset& dataset, const QHash<int, Split>& earlier) {
    QHash<int, Split> fixed;
    QHash<int, std::optional<Split>> sides;
    for (const Item& item : std::as_const(dataset.items)) {
        if (item.cluster < 0) {
            continue;
        }
        // A test folder takes nobody in: its images may have to stay unlabelled and unseen.
        if (item.isUsed() &&
            (item.placed == Placed::ByHand || (item.placed != Placed::NotYet && item.split != Split::Test))) {
            fixed[item.cluster] = std::min(item.split, fixed.value(item.cluster, Split::Test));
        } else if (const auto own = earlier.constFind(item.id); own != earlier.cend()) {
            std::optional<Split>& side = *sides.tryInsert(item.cluster, *own).iterator;
            side = side == *own ? side : std::nullopt;
        }
    }
    for (Item& item : dataset.items) {
        std::optional<Split> side = sides.value(item.cluster);
        if (fixed.contains(item.cluster)) {
            side = fixed[item.cluster];
        } else if (const auto own = earlier.constFind(item.id); own != earlier.cend() && item.cluster < 0) {
            side = *own;
        }
        if (side && item.placed == Placed::NotYet && (item.isUsed() || earlier.contains(item.id))) {
            item.split = *side;
            item.placed = Placed::Randomly;
        }
    }
}

void splitTheRest(Dataset& dataset, Job& job) {
    HoldOut holdOut(dataset.classes.size());
    for (const Item& item : std::as_const(dataset.items)) {
        if (item.isTruth() && item.placed != Placed::NotYet && item.split != Split::Test) {
            holdOut.count(strataOf(dataset, item), item.split == Split::Valid);
        }
    }
    const Shuffled waiting = shuffled(
        dataset, [](const Item& item) { return item.isTruth() && item.placed == Placed::NotYet; }, job);
    const std::vector<bool> held = holdOut.choose(waiting.candidates, dataset.splitRule.validShare);
    for (size_t i = 0; i < held.size(); ++i) {
        Item& item = dataset.items[waiting.items[i]];
        item.split = held[i] ? Split::Valid : Split::Train;
        item.placed = Placed::Randomly;
    }
}

/// Where every image has objects of a class of its own, no quota lets one go. The one with the fewest such
/// classes does.
void holdOutOneAtLeast(Dataset& dataset, Job& job) {
    const auto validates = [](const Item& item) { return item.isTruth() && item.split == Split::Valid; };
    if (!dataset.hasPlaces() || dataset.splitRule.validShare <= 0 ||
        std::ranges::any_of(dataset.items, validates)) {
        return;
    }
    const Shuffled training =
        shuffled(dataset, [](const Item& item) { return item.isTruth() && item.split == Split::Train; }, job);
    QHash<int, int> images;
    for (const int label :
         training.candidates | std::views::transform(&Candidate::classes) | std::views::join) {
        ++images[label];
    }
    const auto costOf = [&](int i) {
        const Item& item = dataset.items.at(i);
        return std::tuple(item.placed != Placed::Randomly || item.cluster >= 0, item.labels.isEmpty(),
                          std::ranges::count_if(item.labels, [&](int label) { return images[label] == 1; }));
    };
    if (training.items.size() > 1) {
        if (const int chosen = std::ranges::min(training.items, {}, costOf); !std::get<0>(costOf(chosen))) {
            dataset.items[chosen].split = Split::Valid;
        }
    }
}

/// They go to training, unless a relative is held out. They stay unplaced, so that one whose label a person
/// confirms is split like any other.
void placeSuggestions(Dataset& dataset) {
    const QSet<int> held =
        clustersWith(dataset, [](const Item& item) { return item.isTruth() && item.split == Split::Valid; });
    for (Item& item : dataset.items) {
        if (item.isUsed() && !item.isTruth() && item.split != Split::Test) {
            item.split = held.contains(item.cluster) ? Split::Valid : Split::Train;
            item.placed = item.placed == Placed::Randomly ? Placed::NotYet : item.placed;
        }
    }
}

} // namespace

void completeSplit(Dataset& dataset, Job& job, const QHash<int, Split>& earlier) {
    moveLeaksToTraining(dataset);
    followPlacedMembers(dataset, earlier);
    splitTheRest(dataset, job);
    holdOutOneAtLeast(dataset, job);
    placeSuggestions(dataset);
}

void holdBackForTuning(Dataset& dataset, double share, Job& job) {
    const Shuffled training =
        shuffled(dataset, [](const Item& item) { return item.isTruth() && item.split == Split::Train; }, job);
    const std::vector<bool> held = chooseTuning(training.candidates, dataset.classes.size(), share);
    for (size_t i = 0; i < held.size(); ++i) {
        dataset.items[training.items[i]].tunes = held[i];
    }
    const QSet<int> clusters = clustersWith(dataset, &Item::tunes);
    for (Item& item : dataset.items) {
        item.tunes = item.tunes || (item.split == Split::Train && clusters.contains(item.cluster));
    }
}

} // namespace pupil
