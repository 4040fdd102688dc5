#include "core/dataset/labelling.h"

#include "core/annotations/boxes.h"
#include "core/base/palette.h"
#include "core/jobs/parallel.h"

#include <QDir>

#include <algorithm>

namespace pupil {

/// Images with the same labels share one set, so most of the work is done once per set.
class LabelSets {
public:
    /// The user's changes to the classes have been made in a set that is `decided`, and not in any other.
    [[nodiscard]] int setFor(const QString& key, bool decided, const auto& names) {
        const auto [position, isNew] = m_numbers.tryInsert(key, static_cast<int>(m_sets.size()));
        if (isNew) {
            m_sets.append({.names = names(), .decided = decided});
        }
        ++m_sets[*position].uses;
        return *position;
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

    /// Gives each label its class's name, and returns all classes.
    [[nodiscard]] QSet<QString> rename(const QHash<QString, QString>& spellings, const ClassBook& book) {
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
        return all;
    }

    void number(const QStringList& classes) {
        QHash<QString, int> positions;
        for (const QString& name : classes) {
            positions.insert(name, static_cast<int>(positions.size()));
        }
        for (Set& set : m_sets) {
            set.names.removeAll(QString());
            set.names.removeDuplicates();
            std::ranges::transform(set.names, std::back_inserter(set.labels),
                                   [&](const QString& name) { return positions[name]; });
            std::ranges::sort(set.labels);
        }
    }

    [[nodiscard]] const QList<int>& labelsOf(int position) const { return m_sets[position].labels; }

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

namespace {

/// With no word from the user: places count unless something gives whole images their classes.
AnnotationKind annotatedIn(const DatasetRules& rules, const Curation& curation, const Proposal& proposal) {
    const auto isLabelled = [](const Decision& decision) { return !decision.labels.isEmpty(); };
    if (rules.labels || rules.isNumeric || std::ranges::any_of(curation.decisions, isLabelled)) {
        return AnnotationKind::Classes;
    }
    const AnnotationKind found = curation.found.annotated;
    if (isOfMasks(found) || (isOfPlaces(found) && proposal.labels.kind == LabelRule::Kind::None)) {
        return found;
    }
    if (std::ranges::any_of(curation.decisions, &Objects::areKnown, &Decision::objects)) {
        return AnnotationKind::Boxes;
    }
    return std::ranges::any_of(curation.decisions, &Objects::areKnown, &Decision::masks)
               ? AnnotationKind::Masks
               : AnnotationKind::Classes;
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

bool isSetAside(const ScannedImage& image, const Decision& own, const DatasetRules& rules,
                const QString& maskPrefix) {
    return (!rules.maskFolder.isEmpty() && image.path.startsWith(maskPrefix)) ||
           (image.isMask && rules.setsMasksAside && own.origin != Origin::Hand);
}

Item itemOf(int id, const ScannedImage& image, const Decision& decision) {
    return {.id = id,
            .path = image.path,
            .size = image.size,
            .hash = image.hash,
            .copyGroup = image.copyGroup,
            .sketch = image.sketch,
            .noneOfThem = decision.noneOfThem,
            .origin = decision.origin,
            .excluded = decision.presence == Presence::Excluded,
            .missing = image.missing,
            .dismissed = decision.dismissed,
            .depth = image.depth,
            .group = decision.group};
}

} // namespace

QList<ClassInfo> styledClasses(const QStringList& names, const ClassBook& book) {
    QList<ClassInfo> classes(names.size());
    QString freeKeys = classKeys;
    QHash<quint32, int> uses;
    QList<ClassInfo*> unstyled;
    for (qsizetype i = 0; i < names.size(); ++i) {
        ClassInfo& info = classes[i];
        info.name = names[i];
        if (!book.styles.contains(info.name)) {
            unstyled << &info;
            continue;
        }
        info.style = book.styles[info.name];
        ++uses[info.style.colour];
        // Two classes that were styled under different rules may claim the same key.
        info.style.key = freeKeys.contains(info.style.key) ? info.style.key : QString();
        freeKeys.remove(info.style.key);
    }
    // A class that is named like a key, as digits are, gets that key.
    for (ClassInfo* info : unstyled) {
        if (info->name.size() == 1 && freeKeys.contains(info->name.toLower())) {
            info->style.key = info->name.toLower();
            freeKeys.remove(info->style.key);
        }
    }
    for (ClassInfo* info : unstyled) {
        info->style.colour =
            std::ranges::min(distinctColours, {}, [&](quint32 colour) { return uses.value(colour); });
        ++uses[info->style.colour];
        if (info->style.key.isEmpty()) {
            info->style.key = freeKeys.left(1);
            freeKeys.remove(0, 1);
        }
    }
    return classes;
}

Decision filledIn(Decision own, const Decision& other) {
    if (own.origin == Origin::Rule) {
        own.origin = other.origin;
        own.labels = other.labels;
        own.noneOfThem = other.noneOfThem;
    }
    own.objects = own.objects.areKnown() ? own.objects : other.objects;
    own.masks = own.masks.areKnown() ? own.masks : other.masks;
    own.split = own.split ? own.split : other.split;
    own.group = own.group.isEmpty() ? other.group : own.group;
    return own;
}

std::vector<ItemLabeller::PathReading> ItemLabeller::readPaths(const Dataset& dataset, const Scan& scan,
                                                               Job& job) {
    std::vector<PathReading> found(scan.images.size());
    inParallel(scan.images.size(), job, [&](qsizetype first, qsizetype end) {
        // Threads would queue for a shared one.
        const Labeller labeller(dataset.labelRule, scan.root, dataset.proposal.splitsIfAny());
        for (qsizetype id = first; id < end && !job.isCancelled(); ++id) {
            found[id].text = labeller.text(scan.images[id].path, found[id].first);
            found[id].splitFolder = splitFolderOf(scan.images[id].path, dataset.proposal.splits);
        }
    });
    job.yield();
    return found;
}

QHash<QString, QString> ItemLabeller::spellingsOf(const QHash<QString, int>& counts,
                                                  const DatasetRules& rules, const ClassBook& book) {
    QStringList settled;
    QStringList kept;
    for (const auto& [name, style] : book.styles.asKeyValueRange()) {
        (style.kept ? kept : settled) << name;
    }
    const QStringList apart = kept + rules.modelClasses;
    const QStringList preferred = rules.modelClasses + book.aliases.keys() + settled + kept;
    const auto names = QSet(counts.keyBegin(), counts.keyEnd()) + QSet(preferred.begin(), preferred.end());
    return commonSpellings(m_alike.get(names, [&] { return alikeAmong(names); }), counts, preferred,
                           {apart.begin(), apart.end()});
}

void ItemLabeller::takeClasses(Dataset& dataset, LabelSets& sets, const DatasetRules& rules,
                               const ClassBook& book) {
    if (rules.mergesSpellings) {
        dataset.spellings = spellingsOf(sets.counts(), rules, book);
    }
    const QSet<QString> names = sets.rename(dataset.spellings, book);
    const QStringList& classes = m_order.get(names, [&] {
        QStringList sorted = names.values();
        std::ranges::sort(sorted, naturalLess);
        return sorted;
    });
    sets.number(classes);
    dataset.classes = styledClasses(classes, book);
}

void ItemLabeller::giveBoxes(Dataset& dataset, const DatasetRules& rules, const Curation& curation) {
    dataset.multiLabel = dataset.isNumeric = false;
    dataset.labelRule = {.kind = LabelRule::Kind::None};
    dataset.labelWarnings = curation.found.boxWarnings;
    LabelSets sets;
    for (Item& item : dataset.items) {
        const Objects own = curation.decisions.value(item.id).placesOf(dataset.annotated);
        const Objects objects =
            own.areKnown() ? own : curation.found.entries.value(item.id).placesOf(dataset.annotated);
        item.origin = objects.origin;
        item.capture = {};
        for (const NamedBox& box : objects.boxes) {
            const int set = sets.setFor(QChar(own.areKnown() ? u'1' : u'0') + box.name, own.areKnown(),
                                        [&] { return QStringList{box.name}; });
            item.boxes.append({.label = set, .area = box.area, .isCrowd = box.isCrowd, .mask = box.mask});
        }
    }
    takeClasses(dataset, sets, rules, curation.classes);
    for (Item& item : dataset.items) {
        for (Box& box : item.boxes) {
            box.label = sets.labelsOf(box.label).value(0, -1);
        }
        item.boxes.removeIf([](const Box& box) { return box.label < 0; }); // their class was deleted
        item.labels = labelsOf(item.boxes);
        item.noneOfThem = item.origin != Origin::Rule && item.boxes.isEmpty() && !dataset.hasMasks();
    }
}

void ItemLabeller::label(Dataset& dataset, const Scan& scan, const DatasetRules& rules,
                         const Curation& curation, Job& job) {
    const std::vector<PathReading>& found =
        m_paths.get(scan.images, scan.root, dataset.labelRule, dataset.proposal,
                    [&] { return readPaths(dataset, scan, job); });
    const Labeller labeller(dataset.labelRule);
    const auto listed = rules.usesLabelFiles ? curation.found.entries : QHash<int, Decision>();
    // A rule that the user has chosen comes before the files that Pupil has found.
    const bool fillsGaps = !curation.found.replacesRule && dataset.labelRule.kind != LabelRule::Kind::None;
    const QString maskPrefix = QDir(scan.root).relativeFilePath(rules.maskFolder) + u'/';
    LabelSets sets;
    QList<int> numbers;
    dataset.items.reserve(scan.images.size());
    for (int id = 0; id < scan.images.size(); ++id) {
        const ScannedImage& image = scan.images[id];
        const Decision own = curation.decisions.value(id);
        if (own.presence == Presence::Withdrawn) {
            continue;
        }
        if (isSetAside(image, own, rules, maskPrefix)) {
            dataset.masks += QStringList(image.missing ? 0 : 1, image.path);
            continue;
        }
        const bool ruleWins = rules.labels && (!fillsGaps || !found[id].text.isEmpty());
        const Decision entry = listed.value(id);
        const Decision decision = filledIn(own, ruleWins ? Decision{.group = entry.group} : entry);
        Item& item = dataset.items.emplace_back(itemOf(id, image, decision));
        item.splitFolder = found[id].splitFolder;
        if (decision.origin == Origin::Rule) {
            item.capture = found[id].first;
            numbers << sets.setFor(found[id].text, false, [&] { return labeller.labelsIn(found[id].text); });
        } else {
            const bool decided = own.origin != Origin::Rule;
            numbers << sets.setFor(QString(decided ? 1 : 2, QChar::Null) + decision.labels.join(QChar::Null),
                                   decided, [&] { return decision.labels; });
        }
    }
    dataset.annotated = rules.annotated ? *rules.annotated : annotatedIn(rules, curation, dataset.proposal);
    if (dataset.hasPlaces()) {
        giveBoxes(dataset, rules, curation);
    } else {
        takeClasses(dataset, sets, rules, curation.classes);
        giveLabels(dataset, sets, numbers);
    }
    dataset.items.removeIf([](const Item& item) { return item.missing && !item.isLabelled(); });
}

} // namespace pupil
