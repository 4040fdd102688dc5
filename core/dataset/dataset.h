#pragma once

#include "core/dataset/label_rule.h"
#include "core/dataset/scan.h"
#include "core/dataset/split.h"

#include <optional>

namespace pupil {

struct Item {
    QString path;
    QSize size;
    int label = -1; ///< Position in Dataset::classes, or -1 where the rule found none.
    Capture capture;
    Split split = Split::Train;

    [[nodiscard]] bool isLabelled() const { return label >= 0; }
};

struct ClassInfo {
    QString name;
    std::array<int, 3> counts{}; ///< By Split.

    [[nodiscard]] int count(Split split) const { return counts.at(static_cast<size_t>(split)); }
    [[nodiscard]] int total() const { return counts[0] + counts[1] + counts[2]; }
};

/// A scan with its labels and split. A run works from a copy, which later edits cannot reach.
struct Dataset {
    QString root;
    LabelRule labelRule;
    SplitRule splitRule;
    QList<Item> items;        ///< Every readable picture, in the scan's order.
    QList<ClassInfo> classes; ///< In natural order.
    QList<Unreadable> unreadable;

    [[nodiscard]] QString fileOf(const Item& item) const { return root + u'/' + item.path; }
    [[nodiscard]] int count(Split split) const; ///< Of labelled items.
    [[nodiscard]] QStringList unlabelled() const;
};

/// What the user chose; Pupil proposes the rest from the folder.
struct DatasetRules {
    std::optional<LabelRule> labels;
    std::optional<bool> splitByFolders;
    double validShare = SplitRule().validShare;
    quint32 seed = 0;
    bool operator==(const DatasetRules&) const = default;
};

[[nodiscard]] Dataset makeDataset(const Scan& scan, const DatasetRules& rules, Job& job);

} // namespace pupil
