#include "core/dataset/dataset.h"

#include "core/dataset/dataset_builder.h"

#include <algorithm>
#include <cmath>

namespace pupil {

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

std::optional<Annotation> Dataset::annotationOf(const Item& item) const {
    if (hasPlaces()) {
        return item.isLabelled() ? std::optional<Annotation>(item.boxes) : std::nullopt;
    }
    if (isNumeric) {
        return item.number;
    }
    return item.isLabelled() ? std::optional<Annotation>(item.labels) : std::nullopt;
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
    return DatasetBuilder().build(all, rules, job, decided);
}

} // namespace pupil
