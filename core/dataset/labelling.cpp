#include "core/dataset/labelling.h"

#include "core/dataset/class_styles.h"
#include "core/dataset/spellings.h"
#include "core/jobs/parallel.h"

#include <algorithm>

namespace pupil {
namespace {

/// Pictures with the same labels share one set, so most of the work is done once per set.
class LabelSets {
public:
    /// The user's changes to the classes have been made in a set that is `decided`, and not in any other.
    [[nodiscard]] int setFor(const QString& key, bool decided, const auto& names) {
        const auto [number, isNew] = m_numbers.tryInsert(key, static_cast<int>(m_sets.size()));
        if (isNew) {
            m_sets.append({.names = names(), .decided = decided});
        }
        ++m_sets[*number].uses;
        return *number;
    }

    [[nodiscard]] QHash<QString, int> counts() const {
        QHash<QString, int> counts;
        for (const Set& set : m_sets) {
            for (const QString& name : set.names) {
                counts[name] += set.uses;
            }
        }
        return counts;
    }

    /// Returns the classes in order.
    [[nodiscard]] QStringList sort(const QHash<QString, QString>& spellings, const ClassBook& book) {
        QSet<QString> all;
        for (Set& set : m_sets) {
            for (QString& name : set.names) {
                const QString common = spellings.value(name, name);
                name = set.decided && common == name ? name : book.aliases.value(common, common);
                all << name;
            }
        }
        for (const auto& [name, style] : book.styles.asKeyValueRange()) {
            all << (style.kept ? name : QString());
        }
        all.remove({});
        QStringList names = all.values();
        std::ranges::sort(names, naturalLess);
        QHash<QString, int> positions;
        for (const QString& name : std::as_const(names)) {
            positions.insert(name, static_cast<int>(positions.size()));
        }
        for (Set& set : m_sets) {
            set.names.removeAll(QString());
            set.names.removeDuplicates();
            std::ranges::transform(set.names, std::back_inserter(set.labels),
                                   [&](const QString& name) { return positions[name]; });
            std::ranges::sort(set.labels);
        }
        return names;
    }

    [[nodiscard]] const QList<int>& labelsOf(int number) const { return m_sets[number].labels; }

private:
    struct Set {
        QStringList names;
        bool decided = false;
        int uses = 0;
        QList<int> labels;
    };
    QHash<QString, int> m_numbers;
    QList<Set> m_sets;
};

QHash<QString, QString> spellingsOf(const LabelSets& sets, const DatasetRules& rules, const ClassBook& book) {
    QStringList settled;
    QStringList kept;
    for (const auto& [name, style] : book.styles.asKeyValueRange()) {
        (style.kept ? kept : settled) << name;
    }
    const QStringList apart = kept + rules.modelClasses;
    return commonSpellings(sets.counts(), rules.modelClasses + book.aliases.keys() + settled + kept,
                           {apart.begin(), apart.end()});
}

void giveLabels(Dataset& dataset, const LabelSets& sets, const QList<int>& numbers) {
    for (qsizetype i = 0; i < numbers.size(); ++i) {
        Item& item = dataset.items[i];
        item.labels = sets.labelsOf(numbers[i]);
        dataset.multiLabel = dataset.multiLabel || (!item.excluded && item.labels.size() > 1);
    }
    for (Item& item : dataset.items) {
        item.noneOfThem = item.noneOfThem && dataset.multiLabel;
    }
}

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
                                dataset.proposal.splitsIfAny()); // threads would queue for a shared one
        for (qsizetype id = first; id < end && !job.isCancelled(); ++id) {
            found[id].text = labeller.text(scan.pictures[id].path, found[id].first);
        }
    });
    job.yield();
    return found;
}

} // namespace

Decision filledIn(Decision own, const Decision& other) {
    if (own.origin == Origin::Rule) {
        own.origin = other.origin;
        own.labels = other.labels;
        own.noneOfThem = other.noneOfThem;
    }
    own.split = own.split ? own.split : other.split;
    own.group = own.group.isEmpty() ? other.group : own.group;
    return own;
}

void labelItems(Dataset& dataset, const Scan& scan, const DatasetRules& rules, const Curation& curation,
                Job& job) {
    const std::vector<Found> found = search(dataset, scan, job);
    const Labeller labeller(dataset.labelRule);
    const auto listed = rules.usesLabelFiles ? curation.found.entries : QHash<int, Decision>();
    // A rule that the user has chosen comes before the files that Pupil has found.
    const bool fillsGaps = !curation.found.replacesRule && dataset.labelRule.kind != LabelRule::Kind::None;
    LabelSets sets;
    QList<int> numbers;
    dataset.items.reserve(scan.pictures.size());
    for (int id = 0; id < scan.pictures.size(); ++id) {
        const ScannedPicture& picture = scan.pictures[id];
        const Decision own = curation.decisions.value(id);
        if (own.presence == Presence::Withdrawn) {
            continue;
        }
        if (picture.isMask && rules.setsMasksAside && own.origin != Origin::Hand) {
            dataset.masks += QStringList(picture.missing ? 0 : 1, picture.path);
            continue;
        }
        const bool ruleWins = rules.labels && (!fillsGaps || !found[id].text.isEmpty());
        const Decision entry = listed.value(id);
        const Decision decision = filledIn(own, ruleWins ? Decision{.group = entry.group} : entry);
        Item& item = dataset.items.emplace_back(itemOf(id, picture, decision));
        item.splitFolder = splitFolderOf(item.path, dataset.proposal.splits);
        if (decision.origin == Origin::Rule) {
            item.capture = found[id].first;
            numbers << sets.setFor(found[id].text, false, [&] { return labeller.labelsIn(found[id].text); });
        } else {
            const bool decided = own.origin != Origin::Rule;
            numbers << sets.setFor(QString(decided ? 1 : 2, QChar::Null) + decision.labels.join(QChar::Null),
                                   decided, [&] { return decision.labels; });
        }
    }
    if (rules.mergesSpellings) {
        dataset.spellings = spellingsOf(sets, rules, curation.classes);
    }
    dataset.classes = styledClasses(sets.sort(dataset.spellings, curation.classes), curation.classes);
    giveLabels(dataset, sets, numbers);
    dataset.items.removeIf([](const Item& item) { return item.missing && !item.isLabelled(); });
}

} // namespace pupil
