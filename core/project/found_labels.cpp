#include "core/project/found_labels.h"

#include "core/dataset/spellings.h"
#include "core/labels/label_files.h"

#include <QDir>

namespace pupil {
namespace {

/// The rule's class for each of the table's, if those are only codes for them, and else nothing.
QHash<QString, QString> classesByCode(const LabelTable& table, const Dataset& dataset) {
    QHash<QString, QString> classes;
    QHash<QString, QString> codes;
    for (const Item& item : dataset.items) {
        const QStringList own = table.entries.value(item.id).labels;
        if (own.isEmpty() || item.labels.isEmpty()) {
            continue;
        }
        const QString name = dataset.classes[item.labels.first()].name;
        if (own.size() > 1 || *classes.tryInsert(own.first(), name).iterator != name ||
            *codes.tryInsert(name, own.first()).iterator != own.first()) {
            return {};
        }
    }
    const bool areCodes =
        std::ranges::all_of(codes, [](const QString& code) { return code.back().isDigit(); });
    return classes.size() > 1 && areCodes ? classes : QHash<QString, QString>();
}

} // namespace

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
    if (candidates.isEmpty()) {
        return data.curation.found;
    }
    const Dataset dataset =
        makeDataset(data.scan, {.autoGroups = false, .setsMasksAside = data.rules.setsMasksAside}, job,
                    {.proposal = data.curation.proposal});
    LabelTable table = findLabelTables(candidates, dataset, {.multiLabel = data.rules.multiLabel}, job);
    if (table.files.isEmpty()) {
        return data.curation.found;
    }
    FoundLabels found;
    for (const QString& file : std::as_const(table.files)) {
        found.files << QDir(dataset.root).relativeFilePath(file);
    }
    const bool ruleHasClasses = dataset.classes.size() > 1;
    if (table.doubt) {
        found = data.curation.found;
        found.warnings = QStringList(ruleHasClasses && found.files.isEmpty() ? 0 : 1, table.doubt->message());
        return found;
    }
    const QHash<QString, QString> byCode = classesByCode(table, dataset);
    const qsizetype labelled = table.labelledCount();
    const bool isForeign = labelled > 0 && byCode.isEmpty() && !sharesClasses(table, dataset);
    if (isForeign && ruleHasClasses && 2 * labelled <= dataset.total() - dataset.count(Split::Test)) {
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
            return !isForeign && byCode.isEmpty() && own.size() == 1 && item.labels.size() == 1 &&
                   spellingKey(own.first()) != spellingKey(dataset.classes[item.labels.first()].name);
        });
        !paths.isEmpty()) {
        found.warnings << fill(
            tr("Images that %1 labels otherwise than their paths do: %2, such as \"%3\". The file counts."),
            quotedList(found.files), paths.size(), paths.first());
    }
    found.warnings += table.remarks;
    for (auto&& [id, entry] : table.entries.asKeyValueRange()) {
        std::ranges::transform(entry.labels, entry.labels.begin(),
                               [&](const QString& code) { return byCode.value(code, code); });
        found.entries[id] = {.origin = entry.hasLabels() ? Origin::Table : Origin::Rule,
                             .labels = entry.labels,
                             .noneOfThem = entry.noneOfThem,
                             .split = entry.split,
                             .group = entry.group};
    }
    return found;
}

} // namespace pupil
