#include "core/dataset/shortcuts.h"

#include "core/base/random.h"
#include "core/dataset/pixels.h"

namespace pupil {
namespace {

using Cue = Shortcut::Cue;

constexpr double tellingAccuracy = 0.85;

/// The images that are looked at, and how many of them each class has.
struct Witnesses {
    QList<const Item*> items;
    QList<int> sizes;

    /// Whether so good a split of a class from the others is more than luck: Kolmogorov and Smirnov's test,
    /// at a level that is divided among the classes.
    [[nodiscard]] bool tells(int label, double accuracy) const {
        const double own = sizes[label];
        const auto all = static_cast<double>(items.size());
        const double chance = 2 * std::exp(-2 * std::pow(2 * accuracy - 1, 2) * own * (all - own) / all);
        return accuracy >= tellingAccuracy && chance * static_cast<double>(sizes.size()) < 0.01;
    }
};

Witnesses witnessesOf(const Dataset& dataset) {
    constexpr double most = 4000;
    Witnesses witnesses{.sizes = QList<int>(dataset.classes.size())};
    for (Random random{1}; const Item& item : dataset.items) {
        if (item.isUsed() && random.chance(most / dataset.total())) {
            witnesses.items << &item;
            for (const int label : item.labels) {
                ++witnesses.sizes[label];
            }
        }
    }
    return witnesses;
}

/// For each class, by the best cut through a quantity. Means that are nearer than `leastGap` do not count.
QList<double> cutAccuracies(const Witnesses& witnesses, double leastGap,
                            const std::function<std::optional<double>(const Item&)>& quantity) {
    std::vector<std::pair<double, const Item*>> sorted;
    QList<double> sums(witnesses.sizes.size());
    double sum = 0;
    for (const Item* item : witnesses.items) {
        const auto value = quantity(*item);
        if (!value) {
            return {};
        }
        sorted.emplace_back(*value, item);
        sum += *value;
        for (const int label : item->labels) {
            sums[label] += *value;
        }
    }
    std::ranges::sort(sorted);
    const auto all = static_cast<int>(sorted.size());
    QList<double> best(sums.size(), 0.5);
    QList<int> below(sums.size());
    const auto tryCut = [&](int label, int cut) {
        const double own = witnesses.sizes[label];
        if (own < all && std::abs(sums[label] / own - (sum - sums[label]) / (all - own)) >= leastGap) {
            best[label] = std::max(
                best[label], 0.5 + std::abs(below[label] / own - (cut - below[label]) / (all - own)) / 2);
        }
    };
    // A class's best cut lies just before or just after a value that one of its images has.
    for (int first = 0, end = 0; first < all; first = end) {
        QHash<int, int> here;
        for (; end < all && sorted[end].first == sorted[first].first; ++end) {
            for (const int label : sorted[end].second->labels) {
                ++here[label];
            }
        }
        for (const auto& [label, count] : here.asKeyValueRange()) {
            tryCut(label, first);
            below[label] += count;
            tryCut(label, end);
        }
    }
    return best;
}

/// For each class, by what the other images of the same kind are.
QList<double> kindAccuracies(const Witnesses& witnesses, const std::function<QString(const Item&)>& kindOf) {
    QHash<QString, int> kindSizes;
    QHash<std::pair<QString, int>, int> cells;
    for (const Item* item : witnesses.items) {
        const QString kind = kindOf(*item);
        ++kindSizes[kind];
        for (const int label : item->labels) {
            ++cells[{kind, label}];
        }
    }
    QList<double> accuracies(witnesses.sizes.size(), 0.5);
    for (const auto& [cell, members] : cells.asKeyValueRange()) {
        const double own = witnesses.sizes[cell.second];
        const double others = static_cast<double>(witnesses.items.size()) - own;
        const int strangers = kindSizes[cell.first] - members;
        const bool findsMembers = (members - 1) * others > strangers * (own - 1);
        const bool takesStrangers = members * (others - 1) > (strangers - 1) * own;
        accuracies[cell.second] +=
            ((findsMembers ? members / own : 0) - (takesStrangers ? strangers / std::max(others, 1.0) : 0)) /
            2;
    }
    return accuracies;
}

/// A folder that gives the label, or is named after it, predicts it by design.
QString folderBesidesLabel(const Item& item, const Dataset& dataset) {
    const bool isRuled = item.origin == Origin::Rule && item.capture.length > 0;
    QString path = item.path.left(isRuled ? item.capture.start : item.path.size());
    if (const auto& split = item.splitFolder;
        split && dataset.splitRule.byFolders && split->end < path.size()) {
        path.remove(split->start, split->end + 1 - split->start); // where defects are for testing only
    }
    QStringList folders = path.split(u'/');
    folders.removeLast();
    for (const QString& name : dataset.namesOf(item.labels)) {
        const auto named = std::ranges::find(folders, plainName(name), plainName);
        folders.resize(named - folders.begin());
    }
    return folders.join(u'/');
}

} // namespace

QString Shortcut::text() const {
    return fill(tr("%1 alone tells \"%2\" from the other images, %3 of the time. Unless that is what the "
                   "model should learn, take and save all classes in the same way."),
                titleOf(cueChoices, cue), className, percentText(accuracy));
}

QList<Shortcut> shortcutsOf(const Dataset& dataset) {
    if (dataset.annotationKind() != AnnotationKind::Classes) {
        return {};
    }
    const Witnesses witnesses = witnessesOf(dataset);
    const auto typeOf = [](const Item& item) {
        return item.path.section(u'.', -1).toLower().replace("jpeg", "jpg").replace("tiff", "tif") +
               toText(item.depth.bits);
    };
    const auto shapeOf = [](const Item& item) {
        return fill("%1x%2", item.size.width(), item.size.height());
    };
    const QList<std::pair<Cue, QList<double>>> trials{
        {Cue::Brightness,
         cutAccuracies(witnesses, 4, [&](const Item& item) { return brightnessOf(item, dataset.exposure); })},
        {Cue::Size,
         cutAccuracies(witnesses, 0,
                       [](const Item& item) { return 1.0 * item.size.width() * item.size.height(); })},
        {Cue::Size, kindAccuracies(witnesses, shapeOf)},
        {Cue::FileType, kindAccuracies(witnesses, typeOf)},
        {Cue::Folder,
         kindAccuracies(witnesses, [&](const Item& item) { return folderBesidesLabel(item, dataset); })}};
    QMap<Cue, Shortcut> found;
    for (const auto& [cue, accuracies] : trials) {
        for (int label = 0; label < accuracies.size(); ++label) {
            if (witnesses.tells(label, accuracies[label]) &&
                (!found.contains(cue) || accuracies[label] > found[cue].accuracy + 1e-9)) {
                found[cue] = {
                    .cue = cue, .className = dataset.classes[label].name, .accuracy = accuracies[label]};
            }
        }
    }
    return found.values();
}

} // namespace pupil
