#include "core/project/found_labels.h"

#include "core/dataset/dataset_builder.h"
#include "core/dataset/spellings.h"

#include <QDir>

namespace pupil {

bool sharesClasses(const LabelFile& file, const QStringList& classes) {
    QSet<QString> keys;
    for (const QString& name : classesIn(file)) {
        keys << spellingKey(name);
    }
    return std::ranges::any_of(classes,
                               [&](const QString& name) { return keys.contains(spellingKey(name)); });
}

FoundLabels findLabels(const ProjectData& data, const QStringList& candidates, DatasetBuilder& builder,
                       Job& job) {
    if (std::ranges::none_of(candidates, mayBeLabelFile)) {
        return data.curation.found;
    }
    const Dataset dataset =
        builder.build(data.scan, {.autoGroups = false, .setsMasksAside = data.rules.setsMasksAside}, job,
                      {.proposal = data.curation.proposal});
    const LabelFile file = findLabelFiles(candidates, dataset, {.multiLabel = data.rules.multiLabel}, job);
    if (file.files.isEmpty()) {
        return data.curation.found;
    }
    if (file.doubt) {
        FoundLabels before = data.curation.found;
        before.warnings = {file.doubt->message()};
        return before;
    }
    FoundLabels found;
    for (const QString& path : file.files) {
        found.files << QDir(dataset.root).relativeFilePath(path);
    }

    const qsizetype labelled = file.labelledCount();
    const bool isForeign = labelled > 0 && !sharesClasses(file, dataset.classNames());
    if (isForeign && dataset.classes.size() > 1 &&
        2 * labelled <= dataset.total() - dataset.count(Split::Test)) {
        return data.curation.found; // notes on a few images
    }
    found.replacesRule = isForeign;
    if (!file.rowsWithoutFile.isEmpty()) {
        found.warnings << fill(tr("Rows of %1 that name no image: %2, such as \"%3\"."),
                               quotedList(found.files), file.rowsWithoutFile.size(),
                               file.rowsWithoutFile.first());
    }
    const auto differs = [&](const Item& item) {
        const QStringList own = file.entries.value(item.id).labels;
        return !isForeign && own.size() == 1 && item.labels.size() == 1 &&
               spellingKey(own.first()) != spellingKey(dataset.classes[item.labels.first()].name);
    };
    if (const QStringList paths = dataset.pathsWhere(differs); !paths.isEmpty()) {
        found.warnings << fill(
            tr("Images that %1 labels otherwise than their paths do: %2, such as \"%3\". The file counts."),
            quotedList(found.files), paths.size(), paths.first());
    }
    found.warnings += file.remarks;
    for (const auto& [id, entry] : file.entries.asKeyValueRange()) {
        found.entries[id] = {.origin = entry.hasLabels() ? Origin::LabelFile : Origin::Rule,
                             .labels = entry.labels,
                             .noneOfThem = entry.noneOfThem,
                             .split = entry.split,
                             .group = entry.group};
    }
    return found;
}

} // namespace pupil
