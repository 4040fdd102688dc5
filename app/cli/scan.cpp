#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "core/dataset/readiness.h"

namespace pupil::cli {
namespace {

Json datasetJson(const Dataset& dataset) {
    QList<int> counts;
    std::ranges::transform(dataset.classes, std::back_inserter(counts), &ClassInfo::total);
    Json items = Json::array();
    Json missing = Json::array();
    for (const Item& item : dataset.items) {
        if (item.isLabelled() && !item.excluded) {
            (item.missing ? missing : items)
                .push_back({{"path", item.path},
                            {"labels", dataset.namesOf(item.labels)},
                            {"split", keyOf(splitChoices, item.split)},
                            {"origin", keyOf(originChoices, item.origin)}});
        }
    }
    return {{"classes", objectOf(dataset.classNames(), counts)},
            {"items", items},
            {"unlabelled", dataset.unlabelled()},
            {"unreadable", dataset.unreadable},
            {"excluded", dataset.pathsWhere(&Item::excluded)},
            {"missing", missing},
            {"multi_label", dataset.multiLabel}};
}

QStringList datasetLines(const Dataset& dataset, const LabelTable& table) {
    QStringList lines{tr("train\tvalid\ttest\tclass")};
    for (const ClassInfo& info : dataset.classes) {
        lines << fill("%1\t%2\t%3\t%4", info.count(Split::Train), info.count(Split::Valid),
                      info.count(Split::Test), info.name);
    }
    for (const QString& path : dataset.unlabelled()) {
        lines << fill(tr("No label: %1"), path);
    }
    for (const QString& cell : table.rowsWithoutFile) {
        lines << fill(tr("No picture: %1"), cell);
    }
    return lines + toLines(dataset.unreadable);
}

} // namespace

Report scanReport(const Dataset& dataset, const LabelTable& table) {
    Readiness readiness = checkReadiness(dataset);
    if (readiness.obstacle) {
        readiness.warnings.prepend(readiness.obstacle->about(dataset.root).message());
    }
    Console::warn(readiness.warnings);
    Json json = datasetJson(dataset);
    json["rows_without_file"] = table.rowsWithoutFile;
    json["files_without_row"] = table.filesWithoutRow;
    json["warnings"] = readiness.warnings + table.warnings();
    return {.json = json, .lines = datasetLines(dataset, table)};
}

Action scanCommand(CLI::App& app) {
    return [flags = addDataFlags(app)](Console& console) {
        Data data(*flags, Data::Use::Read, console);
        return scanReport(data.load(), data.table());
    };
}

} // namespace pupil::cli
