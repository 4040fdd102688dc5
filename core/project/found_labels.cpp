#include "core/project/found_labels.h"

#include "core/dataset/spellings.h"
#include "core/labels/label_files.h"

#include <QDir>

namespace pupil {
bool sharesClasses(const LabelTable& table, const Dataset& dataset) {
    QSet<QString> names;
    for (const TableEntry& entry : table.entries) {
        names.unite({entry.labels.begin(), entry.labels.end()});
    }
    QSet<QString> keys;
    for (const QString& name : std::as_const(names)) {
        keys << spellingKey(name);
    }
    return std::ranges::any_of(dataset.classes,
                               [&](const ClassInfo& info) { return keys.contains(spellingKey(info.name)); });
}

FoundLabels findLabels(const ProjectData& data, const QStringList& candidates, Job& job) {
    if (std::ranges::none_of(candidates, mayBeLabelFile)) {
        return data.curation.found;
    }
    const Dataset dataset =
        makeDataset(data.scan, {.autoGroups = false, .setsMasksAside = data.rules.setsMasksAside}, job,
                    {.proposal = data.curation.proposal});
    const LabelTable table = findLabelTables(candidates, dataset, {.multiLabel = data.rules.multiLabel}, job);
    if (table.files.isEmpty()) {
        return data.curation.found;
    }
    if (table.doubt) {
        FoundLabels before = data.curation.found;
        before.warnings = {table.doubt->message()};
        return before;
    }
    FoundLabels found;
    for (const QString& file : table.files) {
        found.files << QDir(dataset.root).relativeFilePath(file);
    }

    const qsizetype labelled = table.labelledCount();
    const bool isForeign = labelled > 0 && !sharesClasses(table, dataset);
    if (isForeign && dataset.classes.size() > 1 &&
        2 * labelled <= dataset.total() - dataset.count(Split::Test)) {
        return data.curation.found; // notes on a few images
    }
    found.replacesRule = isForeign;
    if (!table.rowsWithoutFile.isEmpty()) {
        found.warnings << fill(tr("Rows of %1 that name no image: %2, such as \"%3\"."),
                               quotedList(found.files), table.rowsWithoutFile.size(),
                               table.rowsWithoutFile.first());
    }
    if (const QStringList paths = dataset.pathsWhere([&](const Item& item) {
            const QStringList own = table.entries.value(item.id).labels;
            return !isForeign && own.size() == 1 && item.labels.size() == 1 &&
                   spellingKey(own.first()) != spellingKey(dataset.classes[item.labels.first()].name);
        });
        !paths.isEmpty()) {
        found.warnings << fill(
            tr("Images that %1 labels otherwise than their paths do: %2, such as \"%3\". The file counts."),
            quotedList(found.files), paths.size(), paths.first());
    }
    found.warnings += table.remarks;
    for (const auto& [id, entry] : table.entries.asKeyValueRange()) {
        found.entries[id] = {.origin = entry.hasLabels() ? Origin::Table : Origin::Rule,
                             .labels = entry.labels,
                             .noneOfThem = entry.noneOfThem,
                             .split = entry.split,
                             .group = entry.group};
    }
    return found;
}

} // namespace pupil
