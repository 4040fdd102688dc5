#include "core/dataset/dataset.h"

#include "core/dataset/proposal.h"

#include <QHash>

#include <algorithm>
#include <cmath>

namespace pupil {
namespace {

using Members = QHash<QString, QList<qsizetype>>;

/// Returns whether the folders leave the validation pictures still to be picked.
bool splitByFolders(QList<Item>& items) {
    bool anyValid = false;
    for (Item& item : items) {
        if (const auto folder = splitFolderOf(item.path)) {
            item.split = folder->split;
            anyValid = anyValid || (item.split == Split::Valid && item.capture.length > 0);
        }
    }
    return !anyValid;
}

void holdOut(QList<Item>& items, const QList<qsizetype>& members, const SplitRule& rule) {
    QList<qsizetype> candidates;
    QStringList paths;
    for (const qsizetype i : members) {
        if (items[i].split == Split::Train) {
            candidates << i;
            paths << items[i].path;
        }
    }
    for (const qsizetype picked : pickValidation(paths, rule)) {
        items[candidates[picked]].split = Split::Valid;
    }
}

} // namespace

int Dataset::count(Split split) const {
    int sum = 0;
    for (const ClassInfo& info : classes) {
        sum += info.count(split);
    }
    return sum;
}

QStringList Dataset::unlabelled() const {
    QStringList paths;
    for (const Item& item : items) {
        if (!item.isLabelled()) {
            paths << item.path;
        }
    }
    return paths;
}

Dataset makeDataset(const Scan& scan, const DatasetRules& rules, Job& job) {
    if (std::isnan(rules.validShare) || rules.validShare < 0 || rules.validShare >= 1) {
        throw Error(fill(tr("The validation share is %1."), rules.validShare),
                    tr("Give a share from 0 to below 1, such as 0.2 for 20%."));
    }
    const bool layout = hasSplitFolders(scan.pictures);
    Dataset dataset{.root = scan.root,
                    .labelRule = rules.labels ? *rules.labels : proposeLabelRule(scan),
                    .splitRule = {.byFolders = rules.splitByFolders.value_or(layout),
                                  .validShare = rules.validShare,
                                  .seed = rules.seed},
                    .unreadable = scan.unreadable};

    const Labeller labeller(dataset.labelRule, scan.root, layout);
    Members members;
    dataset.items.reserve(scan.pictures.size());
    for (const ScannedPicture& picture : scan.pictures) {
        job.yield();
        const Capture capture = labeller.capture(picture.path);
        if (capture.length > 0) {
            members[Labeller::labelAt(picture.path, capture)] << dataset.items.size();
        }
        dataset.items.append({.path = picture.path, .size = picture.size, .capture = capture});
    }

    if (dataset.splitRule.byFolders && !scan.pictures.isEmpty() &&
        std::ranges::none_of(dataset.items,
                             [](const Item& item) { return splitFolderOf(item.path).has_value(); })) {
        throw Error(tr("No folder in it is named train, valid or test."), tr("Split by percentage instead."))
            .about(scan.root);
    }
    const bool byShare = !dataset.splitRule.byFolders || splitByFolders(dataset.items);
    QStringList names = members.keys();
    std::ranges::sort(names, naturalLess);
    for (const QString& name : names) {
        job.yield();
        if (byShare) {
            holdOut(dataset.items, members[name], dataset.splitRule);
        }
        ClassInfo info{.name = name};
        for (const qsizetype i : members[name]) {
            dataset.items[i].label = static_cast<int>(dataset.classes.size());
            ++info.counts.at(static_cast<size_t>(dataset.items[i].split));
        }
        dataset.classes << info;
    }
    return dataset;
}

} // namespace pupil
