#include "core/dataset/dataset_builder.h"

#include "core/dataset/label_numbers.h"
#include "core/dataset/pixels.h"
#include "core/dataset/proposal.h"
#include "core/dataset/relations.h"
#include "core/dataset/splitter.h"
#include "core/dataset/stacks.h"

#include <algorithm>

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
        throw Error(tr("No folder in it is named train, valid or test."), tr("Split by percentage instead."),
                    Error::Kind::Missing)
            .about(dataset.root);
    }
    // With no validation folder, the training images are left for the random split.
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
    for (const auto& [id, decision] : decisions.asKeyValueRange()) {
        if (const Item* found = decision.split ? dataset.find(id) : nullptr) {
            Item& item = dataset.items[found - dataset.items.constData()];
            item.split = decision.split.value_or(item.split);
            item.placed = Item::Placed::ByHand;
        }
    }
}

void splitItems(Dataset& dataset, const DatasetRules& rules, const Curation& curation, Job& job) {
    for (Item& item : dataset.items) {
        item.split = Split::Train;
        item.placed = Item::Placed::NotYet;
    }
    dataset.splitRule.byFolders ? placeByFolders(dataset) : keepTestFolders(dataset);
    if (rules.usesLabelFiles) {
        placeByHand(dataset, curation.found.entries);
    }
    placeByHand(dataset, curation.decisions);
    completeSplit(dataset, job, curation.randomSplit);
    dataset.recount();
}

/// Whether each of `decisions` is, but for its split, as in `others`.
bool holdButForSplit(const QHash<int, Decision>& decisions, const QHash<int, Decision>& others) {
    return std::all_of(decisions.keyValueBegin(), decisions.keyValueEnd(), [&](const auto& own) {
        Decision other = others.value(own.first);
        other.split = own.second.split;
        return other == own.second;
    });
}

QList<int> idsAtHand(const Dataset& dataset) {
    QList<int> ids;
    for (const Item& item : dataset.items) {
        if (item.isAtHand()) {
            ids << item.id;
        }
    }
    return ids;
}

} // namespace

Dataset DatasetBuilder::build(const Scan& all, const DatasetRules& rules, Job& job, const Curation& decided) {
    validate(rules);
    const ViewedStacks viewed(all, decided, rules.exposure.stack);
    Dataset dataset = m_last && m_last->differsOnlyInSplit(all, rules, decided)
                          ? m_last->dataset
                          : labelAndRelate(viewed, rules, job);
    const QStringList warnings = dataset.splitWarnings;
    splitItems(dataset, rules, viewed.curation, job);
    m_last = {.scan = all, .rules = rules, .curation = decided, .dataset = dataset};
    m_last->dataset.splitWarnings = warnings;
    return dataset;
}

bool DatasetBuilder::Last::differsOnlyInSplit(const Scan& all, const DatasetRules& wanted,
                                              const Curation& decided) const {
    const auto rest = [](const Scan& files, const Curation& own) {
        return std::tie(files.root, files.images, files.unreadable, files.annotations, own.classes,
                        own.proposal, own.found);
    };
    return wanted == rules && rest(all, decided) == rest(scan, curation) &&
           holdButForSplit(decided.decisions, curation.decisions) &&
           holdButForSplit(curation.decisions, decided.decisions);
}

Dataset DatasetBuilder::labelAndRelate(const ViewedStacks& viewed, const DatasetRules& rules, Job& job) {
    const Scan& scan = viewed.scan;
    const Curation& curation = viewed.curation;
    Dataset dataset;
    dataset.root = scan.root;
    dataset.unreadable = scan.unreadable;
    dataset.annotations = scan.annotations.value_or(AnnotationFormats());
    dataset.proposal = curation.proposal
                           ? *curation.proposal
                           : m_proposal.get(scan.images, scan.annotations, rules.setsMasksAside,
                                            [&] { return propose(scan, rules.setsMasksAside); });
    const FoundLabels found = rules.usesLabelFiles ? curation.found : FoundLabels();
    dataset.labelFiles = found.files;
    dataset.labelWarnings = found.warnings;
    dataset.isNumeric = rules.isNumeric;
    dataset.multiLabel = rules.multiLabel && !rules.isNumeric;
    dataset.labelRule = rules.labels.value_or(found.replacesRule ? LabelRule{.kind = LabelRule::Kind::None}
                                                                 : dataset.proposal.labels);
    dataset.labelRule.everyMatch = dataset.labelRule.everyMatch || dataset.multiLabel;
    dataset.splitRule = {.byFolders = rules.splitByFolders.value_or(dataset.proposal.splitFolders),
                         .validShare = rules.validShare,
                         .seed = rules.seed,
                         .groupPattern = rules.groupPattern,
                         .autoGroups = rules.autoGroups};
    m_labeller.label(dataset, scan, rules, curation, job);
    viewed.markParts(dataset);
    dataset.recount();
    readNumbers(dataset);
    dataset.exposure = rules.exposure;
    dataset.exposure =
        m_exposure.get(scan.images, rules.exposure, idsAtHand(dataset), [&] { return exposureFor(dataset); });
    relate(dataset, job,
           m_names.get(scan.images, scan.root, dataset.labelRule, dataset.proposal, rules.groupPattern,
                       [] { return NameCache(); }));
    return dataset;
}

} // namespace pupil
