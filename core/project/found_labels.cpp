#include "core/project/found_labels.h"

#include "core/dataset/dataset_builder.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/spellings.h"
#include "core/labels/masks/mask_search.h"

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

/// An image whose file has gone keeps its places, as it does its labels.
void addPlaces(FoundLabels& found, const FoundBoxes& places, const ProjectData& data) {
    found.boxWarnings = places.warnings;
    for (int id = 0; id < data.scan.images.size(); ++id) {
        const Decision own =
            (data.scan.images[id].missing ? data.curation.found.entries : places.entries).value(id);
        Decision entry = found.entries.value(id);
        entry.objects = own.objects;
        entry.masks = own.masks;
        entry.split = entry.split ? entry.split : places.entries.value(id).split;
        if (entry != found.entries.value(id)) {
            found.entries[id] = entry;
        }
    }
}

bool hasPlaces(const Decision& entry) {
    return entry.objects.areKnown() || entry.masks.areKnown();
}

/// What the folder's files are for, where the user has not said.
AnnotationKind proposedKind(const Dataset& dataset, const DatasetRules& rules) {
    const Shapes& shapes = dataset.annotations.shapes;
    if (!rules.maskFolder.isEmpty()) {
        return AnnotationKind::Masks;
    }
    return !shapes.format.isEmpty() && !shapes.areOutlines
               ? AnnotationKind::Boxes
               : layoutOf(dataset).places.value_or(AnnotationKind::Classes);
}

} // namespace

FoundLabels findLabels(const ProjectData& data, const Scan& scan, DatasetBuilder& builder, Job& job) {
    const QStringList& candidates = scan.otherFiles;
    const FoundLabels& before = data.curation.found;
    const AnnotationFormats formats = data.scan.annotations.value_or(AnnotationFormats());
    const DatasetRules& rules = data.rules;
    if (!formats.exist() && rules.maskFolder.isEmpty() && std::ranges::none_of(candidates, mayBeLabelFile)) {
        return before;
    }
    const Dataset dataset = builder.build(
        data.scan,
        {.autoGroups = false, .setsMasksAside = rules.setsMasksAside, .maskFolder = rules.maskFolder}, job,
        {.proposal = data.curation.proposal});
    FoundLabels found = findClasses(data, candidates, dataset, job);
    // A scan that was cut short has not seen every annotation file.
    const bool hadPlaces = std::ranges::any_of(before.entries, hasPlaces);
    const bool hasMaskFiles = formats.masks != MaskKind::None || !rules.maskFolder.isEmpty();
    const AnnotationKind proposed = proposedKind(dataset, rules);
    const AnnotationKind kind = rules.annotated && isOfPlaces(*rules.annotated) ? *rules.annotated : proposed;
    const bool readsMasks = hasMaskFiles && isOfPlaces(kind) &&
                            (formats.shapes.format.isEmpty() || !rules.maskFolder.isEmpty() ||
                             (isOfMasks(kind) && !formats.shapes.areOutlines));
    if ((scan.complete || !hadPlaces) && (readsMasks || !formats.shapes.format.isEmpty())) {
        const FoundBoxes places =
            readsMasks ? findMasks(data.scan, rules, dataset, candidates, kind, job)
                       : findBoxes(candidates, dataset, job, isOfMasks(kind) ? kind : AnnotationKind::Boxes);
        const bool hasOtherLabels =
            std::ranges::any_of(found.entries,
                                [](const Decision& entry) { return !entry.labels.isEmpty(); }) &&
            std::ranges::none_of(found.files,
                                 [&](const QString& file) { return places.files.contains(file); });
        found.annotated = hasOtherLabels ? AnnotationKind::Classes : proposed;
        addPlaces(found, places, data);
    } else if (hadPlaces) {
        addPlaces(found, {.entries = before.entries, .warnings = before.boxWarnings}, data);
        found.annotated = before.annotated;
    }
    return found;
}

} // namespace pupil
