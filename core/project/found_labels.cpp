#include "core/project/found_labels.h"

#include "core/dataset/dataset_builder.h"
#include "core/dataset/spellings.h"
#include "core/labels/boxes/box_search.h"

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

namespace {

FoundLabels findClasses(const ProjectData& data, const QStringList& candidates, const Dataset& dataset,
                        Job& job) {
    if (std::ranges::none_of(candidates, mayBeLabelFile)) {
        return data.curation.found;
    }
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

/// An image whose file has gone keeps its boxes, as it does its labels.
void addBoxes(FoundLabels& found, const FoundBoxes& boxes, const ProjectData& data) {
    const auto isLabelled = [](const Decision& entry) { return !entry.labels.isEmpty(); };
    const bool hasOtherLabels =
        std::ranges::any_of(found.entries, isLabelled) &&
        std::ranges::none_of(found.files, [&](const QString& file) { return boxes.files.contains(file); });
    found.isForDetection = !boxes.areOutlines && !hasOtherLabels;
    found.boxWarnings = boxes.warnings;
    for (int id = 0; id < data.scan.images.size(); ++id) {
        Decision entry = found.entries.value(id);
        entry.objects =
            (data.scan.images[id].missing ? data.curation.found.entries : boxes.entries).value(id).objects;
        entry.split = entry.split ? entry.split : boxes.entries.value(id).split;
        if (entry != found.entries.value(id)) {
            found.entries[id] = entry;
        }
    }
}

} // namespace

FoundLabels findLabels(const ProjectData& data, const Scan& scan, DatasetBuilder& builder, Job& job) {
    const QStringList& candidates = scan.otherFiles;
    const FoundLabels& before = data.curation.found;
    const AnnotationFormats formats = data.scan.annotations.value_or(AnnotationFormats());
    const bool hasBoxFiles = !formats.shapes.format.isEmpty();
    const bool wantsBoxesOfMasks = data.rules.usesBoxes == true && formats.masks != MaskKind::None;
    if (!hasBoxFiles && !wantsBoxesOfMasks && std::ranges::none_of(candidates, mayBeLabelFile)) {
        return data.curation.found;
    }
    const Dataset dataset =
        builder.build(data.scan, {.autoGroups = false, .setsMasksAside = data.rules.setsMasksAside}, job,
                      {.proposal = data.curation.proposal});
    FoundLabels found = findClasses(data, candidates, dataset, job);
    // A scan that was cut short has not seen every annotation file.
    const bool hadBoxes = std::ranges::any_of(before.entries, &Objects::areKnown, &Decision::objects);
    if ((scan.complete || !hadBoxes) && (hasBoxFiles || wantsBoxesOfMasks)) {
        addBoxes(found, hasBoxFiles ? findBoxes(candidates, dataset, job) : boxesOfMasks(data.scan, job),
                 data);
    } else if (hadBoxes) {
        addBoxes(found, {.entries = before.entries, .warnings = before.boxWarnings}, data);
        found.isForDetection = before.isForDetection;
    }
    return found;
}

} // namespace pupil
