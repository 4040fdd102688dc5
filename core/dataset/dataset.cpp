#include "core/dataset/dataset.h"

#include "core/dataset/dealer.h"
#include "core/dataset/labelling.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/pixels.h"
#include "core/dataset/proposal.h"
#include "core/dataset/relations.h"
#include "core/dataset/stacks.h"

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

void placeByFolders(Dataset& dataset) {
    bool anyFolder = false;
    bool anyValid = false;
    for (Item& item : dataset.items) {
        if (item.splitFolder) {
            item.split = item.splitFolder->split;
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

/// A split by percentage pools only the training and validation folders, unless the rule makes "test" a
/// class.
void keepTestFolders(Dataset& dataset) {
    for (Item& item : dataset.items) {
        const auto& folder = item.splitFolder;
        if (folder && folder->split == Split::Test && !dataset.proposal.splits.isEmpty() &&
            (item.capture.length != folder->end - folder->start || item.capture.start != folder->start)) {
            item.split = Split::Test;
            item.placed = Item::Placed::ByFolder;
        }
    }
}

void placeByHand(Dataset& dataset, const QHash<int, Decision>& decisions) {
    for (Item& item : dataset.items) {
        if (const auto chosen = decisions.value(item.id).split) {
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
            paths << item.name();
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

Dataset makeDataset(const Scan& all, const DatasetRules& rules, Job& job, const Curation& decided) {
    validate(rules);
    const ViewedStacks viewed(all, decided, rules.exposure.stack);
    const Scan& scan = viewed.scan;
    const Curation& curation = viewed.curation;
    Dataset dataset;
    dataset.root = scan.root;
    dataset.unreadable = scan.unreadable;
    dataset.annotations = scan.annotations.value_or(Annotations());
    dataset.proposal = curation.proposal ? *curation.proposal : propose(scan, rules.setsMasksAside);
    const FoundLabels found = rules.usesLabelFiles ? curation.found : FoundLabels();
    dataset.labelFiles = found.files;
    dataset.labelWarnings = found.warnings;
    dataset.labelRule = rules.labels.value_or(found.replacesRule ? LabelRule{.kind = LabelRule::Kind::None}
                                                                 : dataset.proposal.labels);
    dataset.labelRule.everyMatch = dataset.labelRule.everyMatch || (rules.multiLabel && !rules.isNumeric);
    dataset.multiLabel = rules.multiLabel && !rules.isNumeric;
    dataset.isNumeric = rules.isNumeric;
    dataset.splitRule = {.byFolders = rules.splitByFolders.value_or(dataset.proposal.splitFolders),
                         .validShare = rules.validShare,
                         .seed = rules.seed,
                         .groupPattern = rules.groupPattern,
                         .autoGroups = rules.autoGroups};
    labelItems(dataset, scan, rules, curation, job);
    viewed.markParts(dataset);
    dataset.exposure = rules.exposure;
    dataset.exposure = exposureFor(dataset);
    if (dataset.splitRule.byFolders) {
        placeByFolders(dataset);
    } else {
        keepTestFolders(dataset);
    }
    placeByHand(dataset, found.entries);
    placeByHand(dataset, curation.decisions);
    relate(dataset, job);
    deal(dataset, job, curation.dealt);
    dataset.recount();
    return dataset;
}

} // namespace pupil
