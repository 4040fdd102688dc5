#include "core/dataset/dataset.h"

#include "core/dataset/class_styles.h"
#include "core/dataset/dealer.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/pixels.h"
#include "core/dataset/proposal.h"
#include "core/dataset/relations.h"
#include "core/jobs/parallel.h"

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

/// Numbers classes as they turn up, and puts them in order at the end.
class ClassRegister {
public:
    [[nodiscard]] QList<int> numbersOf(const QStringList& names) {
        QList<int> numbers;
        for (const QString& name : names) {
            if (!name.isEmpty()) {
                numbers << *m_numbers.tryInsert(name, static_cast<int>(m_numbers.size())).iterator;
            }
        }
        return numbers;
    }

    /// Pictures with the same labels share one set, so most of the work is done once per set.
    [[nodiscard]] int setFor(const QString& key, const auto& names) {
        if (const auto known = m_setNumbers.constFind(key); known != m_setNumbers.cend()) {
            return *known;
        }
        m_sets << numbersOf(names());
        return m_setNumbers[key] = static_cast<int>(m_sets.size()) - 1;
    }

    [[nodiscard]] QStringList sort() {
        QStringList names = m_numbers.keys();
        std::ranges::sort(names, naturalLess);
        QList<int> positions(names.size());
        for (int i = 0; i < names.size(); ++i) {
            positions[m_numbers[names[i]]] = i;
        }
        for (QList<int>& set : m_sets) {
            std::ranges::transform(set, set.begin(), [&](int number) { return positions[number]; });
            std::ranges::sort(set);
            set.erase(std::ranges::unique(set).begin(), set.end());
        }
        return names;
    }

    [[nodiscard]] const QList<int>& set(int number) const { return m_sets[number]; }

private:
    QHash<QString, int> m_numbers;
    QHash<QString, int> m_setNumbers;
    QList<QList<int>> m_sets;
};

Item itemOf(int id, const ScannedPicture& picture, const Decision& decision) {
    return {.id = id,
            .path = picture.path,
            .size = picture.size,
            .hash = picture.hash,
            .copyGroup = picture.copyGroup,
            .sketch = picture.sketch,
            .noneOfThem = decision.noneOfThem,
            .origin = decision.origin,
            .excluded = decision.presence == Presence::Excluded,
            .missing = picture.missing,
            .dismissed = decision.dismissed,
            .depth = picture.depth,
            .group = decision.group};
}

struct Found {
    QString text;
    Capture first;
};

/// What the rule finds in each picture's path.
std::vector<Found> search(const Dataset& dataset, const Scan& scan, Job& job) {
    std::vector<Found> found(scan.pictures.size());
    inParallel(scan.pictures.size(), job, [&](qsizetype first, qsizetype end) {
        const Labeller labeller(dataset.labelRule, scan.root,
                                dataset.proposal.splitFolders); // threads would queue for a shared one
        for (qsizetype id = first; id < end && !job.isCancelled(); ++id) {
            found[id].text = labeller.text(scan.pictures[id].path, found[id].first);
        }
    });
    job.yield();
    return found;
}

void label(Dataset& dataset, const Scan& scan, const Curation& curation, Job& job) {
    const std::vector<Found> found = search(dataset, scan, job);
    const Labeller labeller(dataset.labelRule);
    ClassRegister classes;
    QList<int> sets;
    dataset.items.reserve(scan.pictures.size());
    for (int id = 0; id < scan.pictures.size(); ++id) {
        const Decision decision = curation.decisions.value(id);
        if (decision.presence == Presence::Withdrawn) {
            continue;
        }
        Item& item = dataset.items.emplace_back(itemOf(id, scan.pictures[id], decision));
        if (decision.origin != Origin::Rule) {
            sets << classes.setFor(QChar::Null + decision.labels.join(QChar::Null),
                                   [&] { return decision.labels; });
            continue;
        }
        item.capture = found[id].first;
        sets << classes.setFor(found[id].text, [&] {
            QStringList names = labeller.labelsIn(found[id].text);
            std::ranges::transform(names, names.begin(), [&](const QString& name) {
                return curation.classes.aliases.value(name, name);
            });
            return names;
        });
    }
    for (const auto& [name, style] : curation.classes.styles.asKeyValueRange()) {
        std::ignore = classes.numbersOf({style.kept ? name : QString()});
    }
    dataset.classes = styledClasses(classes.sort(), curation.classes);
    for (qsizetype i = 0; i < sets.size(); ++i) {
        dataset.items[i].labels = classes.set(sets[i]);
        dataset.multiLabel =
            dataset.multiLabel || (!dataset.items[i].excluded && dataset.items[i].labels.size() > 1);
    }
    for (Item& item : dataset.items) {
        item.noneOfThem = item.noneOfThem && dataset.multiLabel;
    }
    dataset.items.removeIf([](const Item& item) { return item.missing && !item.isLabelled(); });
}

void placeByFolders(Dataset& dataset) {
    bool anyFolder = false;
    bool anyValid = false;
    for (Item& item : dataset.items) {
        if (const auto folder = splitFolderOf(item.path)) {
            item.split = folder->split;
            anyFolder = true;
            anyValid = anyValid || (item.split == Split::Valid && item.isLabelled());
        }
    }
    if (!anyFolder && !dataset.items.isEmpty()) {
        throw Error(tr("No folder in it is named train, valid or test."), tr("Split by percentage instead."))
            .about(dataset.root);
    }
    // With no validation folder, the training pictures are left for the dealer.
    for (Item& item : dataset.items) {
        item.placed = anyValid || item.split != Split::Train ? Item::Placed::ByFolder : Item::Placed::NotYet;
    }
}

void placeByHand(Dataset& dataset, const Curation& curation) {
    for (Item& item : dataset.items) {
        if (const auto chosen = curation.decisions.value(item.id).split) {
            item.split = *chosen;
            item.placed = Item::Placed::ByHand;
        }
    }
}

} // namespace

std::optional<QList<int>> Item::labelsAmong(const QList<int>& outputs) const {
    QList<int> known;
    std::ranges::transform(labels, std::back_inserter(known), [&](int label) { return outputs[label]; });
    known.removeAll(-1);
    return noneOfThem || !known.isEmpty() ? std::optional(known) : std::nullopt;
}

const Item* Dataset::find(int id) const {
    const auto found = std::ranges::lower_bound(items, id, {}, &Item::id);
    return found != items.end() && found->id == id ? &*found : nullptr;
}

QStringList Dataset::namesOf(const QList<int>& labels) const {
    QStringList names;
    for (const int label : labels) {
        names << classes[label].name;
    }
    return names;
}

QStringList Dataset::classNames() const {
    QStringList names;
    std::ranges::transform(classes, std::back_inserter(names), &ClassInfo::name);
    return names;
}

QStringList Dataset::pathsWhere(const std::function<bool(const Item&)>& condition) const {
    QStringList paths;
    for (const Item& item : items) {
        if (condition(item)) {
            paths << item.path;
        }
    }
    return paths;
}

void Dataset::recount() {
    counts = {};
    for (ClassInfo& info : classes) {
        info.counts = {};
    }
    for (const Item& item : std::as_const(items)) {
        if (item.isUsed()) {
            add(item.split);
            for (const int label : item.labels) {
                classes[label].add(item.split);
            }
        }
    }
}

void validate(const DatasetRules& rules) {
    if (std::isnan(rules.validShare) || rules.validShare < 0 || rules.validShare >= 1) {
        throw Error(fill(tr("The validation share is %1."), rules.validShare),
                    tr("Give a share from 0 to below 1, such as 0.2 for 20%."));
    }
    std::ignore = Labeller(rules.labels.value_or(LabelRule()));
    std::ignore = Grouper(rules.groupPattern);
}

Dataset makeDataset(const Scan& scan, const DatasetRules& rules, Job& job, const Curation& curation) {
    validate(rules);
    Dataset dataset;
    dataset.root = scan.root;
    dataset.unreadable = scan.unreadable;
    dataset.proposal = curation.proposal
                           ? *curation.proposal
                           : Proposal{.labels = rules.labels ? *rules.labels : proposeLabelRule(scan),
                                      .splitFolders = hasSplitFolders(scan.pictures)};
    dataset.labelRule = rules.labels.value_or(dataset.proposal.labels);
    dataset.labelRule.everyMatch = dataset.labelRule.everyMatch || (rules.multiLabel && !rules.isNumeric);
    dataset.multiLabel = rules.multiLabel && !rules.isNumeric;
    dataset.isNumeric = rules.isNumeric;
    dataset.splitRule = {.byFolders = rules.splitByFolders.value_or(dataset.proposal.splitFolders),
                         .validShare = rules.validShare,
                         .seed = rules.seed,
                         .groupPattern = rules.groupPattern,
                         .autoGroups = rules.autoGroups};
    label(dataset, scan, curation, job);
    dataset.exposure = rules.exposure;
    dataset.exposure.range = rules.exposure.range ? rules.exposure.range : proposeRange(dataset);
    if (dataset.splitRule.byFolders) {
        placeByFolders(dataset);
    }
    placeByHand(dataset, curation);
    relate(dataset, job);
    deal(dataset, job, curation.dealt);
    dataset.recount();
    return dataset;
}

} // namespace pupil
