#include "core/dataset/relations.h"

#include "core/base/partition.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/stack_scan.h"
#include "core/dataset/stacks.h"

#include <QSet>

namespace pupil {
namespace {

/// The images at hand that look alike.
struct Crowd {
    int size = 0;
    QHash<int, int> classes; ///< How many of each it has. -1 stands for no label.
};

/// The frames of a clip have one label, and a class has other clips. A fixed camera's view is nearly all of a
/// class, or is a large part of the data and has several labels.
bool isFixedView(const Crowd& crowd, const Crowd& all, bool isNumeric) {
    constexpr int mostCopies = 24;
    const bool isMixed = crowd.classes.size() - (crowd.classes.contains(-1) ? 1 : 0) > 1;
    if (isMixed && crowd.size > mostCopies && 5 * crowd.size >= all.size) {
        return true;
    }
    return std::ranges::any_of(crowd.classes.keys(), [&](int label) {
        const int members = isNumeric ? all.size : all.classes[label];
        return members > 2 && 5 * (isNumeric ? crowd.size : crowd.classes[label]) > 4 * members;
    });
}

QSet<ContentHash> fixedViewsIn(Dataset& dataset) {
    Crowd all;
    QHash<ContentHash, Crowd> crowds;
    for (const Item& item : std::as_const(dataset.items)) {
        for (Crowd* crowd : {&all, item.copyGroup != 0 ? &crowds[item.copyGroup] : nullptr}) {
            if (crowd != nullptr && item.isAtHand()) {
                ++crowd->size;
                ++crowd->classes[item.labels.value(0, -1)];
            }
        }
    }
    QSet<ContentHash> views;
    QStringList uniform;
    for (const auto& [group, crowd] : crowds.asKeyValueRange()) {
        if (isFixedView(crowd, all, dataset.isNumeric)) {
            views << group;
            if (const int label = crowd.classes.begin().key();
                crowd.classes.size() == 1 && label >= 0 && all.classes.size() > 1 && !dataset.isNumeric) {
                uniform << dataset.classes[label].name;
            }
        }
    }
    if (!uniform.isEmpty()) {
        uniform.sort();
        dataset.splitWarnings << fill(tr("The images of these classes look like copies of one, so the "
                                         "accuracy on them says little: %1. Add different images."),
                                      quotedList(uniform));
    }
    return views;
}

void dropFixedViews(Dataset& dataset) {
    const QSet<ContentHash> views = fixedViewsIn(dataset);
    QHash<ContentHash, int> files;
    for (const Item& item : views.isEmpty() ? QList<Item>() : std::as_const(dataset.items)) {
        ++files[item.hash];
    }
    for (Item& item : dataset.items) {
        if (views.contains(item.copyGroup)) {
            item.copyGroup = files[item.hash] > 1 ? item.hash : 0;
        }
    }
}

/// For each item, the group of its patient. One id for nearly everything is what anonymising has left.
QStringList patientsOf(Dataset& dataset) {
    QHash<QString, int> sizes;
    int all = 0;
    for (const Item& item : std::as_const(dataset.items)) {
        all += item.isAtHand() ? 1 : 0;
        if (item.isAtHand() && !item.depth.stack.patient.isEmpty()) {
            ++sizes[item.depth.stack.patient];
        }
    }
    if (sizes.isEmpty() || !dataset.splitRule.autoGroups) {
        return {};
    }
    if (sizes.size() == 1 && 5 * *sizes.begin() > 4 * all) {
        if (all > 1) {
            dataset.splitWarnings << tr(
                "The DICOM files all have the same patient id, as after anonymising, so it cannot keep a "
                "patient on one side of the split. If patients have several files, give each patient a "
                "folder such as \"patient12\", or set a group regex.");
        }
        return {};
    }
    QStringList patients;
    for (const Item& item : std::as_const(dataset.items)) {
        const QString& id = item.depth.stack.patient;
        patients << (sizes.value(id) > 1 ? "patient " + id.left(12) : QString());
    }
    return patients;
}

/// Scanners name the files of every patient alike, as in IM-0001-0007.dcm. Such a name relates nobody.
void dropGuessesAcrossPatients(QStringList& guesses, const QStringList& patients, const Dataset& dataset) {
    for (qsizetype i = 0; i < std::min(guesses.size(), patients.size()); ++i) {
        if (!patients[i].isEmpty() && !dataset.items[i].path.section(u'/', 0, -2).contains(guesses[i])) {
            guesses[i].clear();
        }
    }
}

/// Scans of two people look alike without being copies, unless they look just the same.
void partLookAlikePatients(Dataset& dataset) {
    QHash<ContentHash, QSet<QString>> patients;
    for (const Item& item : std::as_const(dataset.items)) {
        if (item.copyGroup != 0 && !item.depth.stack.patient.isEmpty()) {
            patients[item.copyGroup] << item.depth.stack.patient;
        }
    }
    QHash<ContentHash, QList<qsizetype>> bySketch;
    for (qsizetype i = 0; i < dataset.items.size(); ++i) {
        if (const Item& item = dataset.items.at(i); patients.value(item.copyGroup).size() > 1) {
            bySketch[item.copyGroup ^ hashOf(item.sketch)] << i;
        }
    }
    for (const auto& [group, members] : bySketch.asKeyValueRange()) {
        for (const qsizetype i : members) {
            dataset.items[i].copyGroup = members.size() > 1 ? group : 0;
        }
    }
}

/// The user's regex comes first, then a label file's column, then the patient, then what the names suggest.
/// Returns the guesses that count besides a patient.
QStringList nameGroups(Dataset& dataset, const QStringList& patients, NameCache& cache, Job& job) {
    const SplitRule& rule = dataset.splitRule;
    const bool hasPattern = !rule.groupPattern.isEmpty();
    QStringList guesses = rule.autoGroups && !hasPattern ? groupsByName(dataset, cache, job) : QStringList();
    dropGuessesAcrossPatients(guesses, patients, dataset);
    const Grouper grouper(rule.groupPattern);
    QStringList strays;
    for (qsizetype i = 0; Item& item : dataset.items) {
        job.yield();
        if (hasPattern || !rule.autoGroups) {
            item.group = cache
                             .find(item, NameCache::Search::Pattern, false,
                                   [&] { return QStringList{grouper.groupOf(item.path)}; })
                             .first();
        }
        item.group = item.group.isEmpty() ? patients.value(i) : item.group;
        item.group = item.group.isEmpty() ? guesses.value(i) : item.group;
        item.group = item.group.isEmpty() ? clipOf(item.path) : item.group;
        if (hasPattern && item.isUsed() && item.group.isEmpty()) {
            strays << item.path;
        }
        ++i;
    }
    if (!strays.isEmpty()) {
        dataset.splitWarnings << fill(tr("Images in which the group regex finds no group, so that each is "
                                         "split on its own: %1, such as \"%2\"."),
                                      strays.size(), strays.first());
    }
    return guesses;
}

void relateItems(Dataset& dataset, NameCache& cache, Job& job) {
    partLookAlikePatients(dataset);
    dropFixedViews(dataset);
    const QStringList patients = patientsOf(dataset);
    const QStringList guesses = nameGroups(dataset, patients, cache, job);
    Partition sets(dataset.items.size());
    QHash<QString, int> firstNamed;
    QHash<ContentHash, int> firstAlike;
    for (int i = 0; i < dataset.items.size(); ++i) {
        const Item& item = dataset.items.at(i);
        for (const QString& name : {item.group, clipOf(item.path), patients.value(i),
                                    patients.value(i).isEmpty() ? QString() : guesses.value(i)}) {
            if (!name.isEmpty()) {
                sets.join(i, *firstNamed.tryInsert(name, i).iterator);
            }
        }
        if (item.copyGroup != 0) {
            sets.join(
                i,
                *firstAlike.tryInsert(dataset.splitRule.autoGroups ? item.copyGroup : item.hash, i).iterator);
        }
    }
    for (qsizetype i = 0; const int cluster : sets.clusters()) {
        dataset.items[i++].cluster = cluster;
    }
}

/// Names and looks are judged by the file, whose slices would otherwise pass for a crowd.
void relateThroughFiles(Dataset& dataset, NameCache& cache, Job& job) {
    Dataset files = wholeFilesOf(dataset);
    relateItems(files, cache, job);
    dataset.splitWarnings = files.splitWarnings;
    Partition sets(dataset.items.size());
    QHash<const Item*, int> firstOfFile;
    QHash<int, int> firstOfCluster;
    QHash<QString, int> firstNamed;
    for (int i = 0; Item& item : dataset.items) {
        const Item* file = files.find(item.fileId < 0 ? item.id : item.fileId);
        if (item.group.isEmpty() || !dataset.splitRule.groupPattern.isEmpty()) {
            item.group = file->group.isEmpty() && item.fileId >= 0 ? item.path : file->group;
        }
        item.copyGroup = file->copyGroup;
        sets.join(i, *firstOfFile.tryInsert(file, i).iterator);
        if (file->cluster >= 0) {
            sets.join(i, *firstOfCluster.tryInsert(file->cluster, i).iterator);
        }
        if (!item.group.isEmpty()) {
            sets.join(i, *firstNamed.tryInsert(item.group, i).iterator);
        }
        ++i;
    }
    for (qsizetype i = 0; const int cluster : sets.clusters()) {
        dataset.items[i++].cluster = cluster;
    }
}

} // namespace

void relate(Dataset& dataset, Job& job) {
    NameCache cache;
    relate(dataset, job, cache);
}

void relate(Dataset& dataset, Job& job, NameCache& cache) {
    const bool isStacked = hasParts(dataset);
    if (isStacked && dataset.splitRule.autoGroups) {
        relateThroughFiles(dataset, cache, job);
    } else {
        relateItems(dataset, cache, job);
    }
    for (qsizetype i = 0; isStacked && i < dataset.items.size(); ++i) {
        Item& item = dataset.items[i]; // a slice is a copy of that slice of its file's copies
        item.copyGroup = item.copyGroup != 0 ? hashWithPart(item.copyGroup, item.part) : 0;
    }
}

QString groupingText(const Dataset& dataset) {
    QMap<int, QList<const Item*>> clusters;
    for (const Item& item : dataset.items) {
        if (item.isUsed() && item.cluster >= 0) {
            clusters[item.cluster] << &item;
        }
    }
    QStringList parts;
    for (const bool isNamed : {true, false}) {
        qsizetype images = 0;
        QStringList names;
        for (const QList<const Item*>& members : std::as_const(clusters)) {
            if (members.size() > 1 && members.first()->group.isEmpty() != isNamed) {
                images += members.size();
                names << (isNamed ? members.first()->group : members.first()->path);
            }
        }
        if (images > 0) {
            parts << fill(isNamed ? tr("%1 images in %2 %3, such as \"%4\"")
                                  : tr("%1 look-alikes in %2 %3, such as those of \"%4\""),
                          images, names.size(), names.size() == 1 ? tr("group") : tr("groups"),
                          names.first());
        }
    }
    return parts.isEmpty() ? QString() : fill(tr("Kept on one side of the split: %1."), parts.join("; "));
}

} // namespace pupil
