#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/dataset/readiness.h"

namespace pupil::cli {
namespace {

Json datasetJson(const Dataset& dataset) {
    QStringList names;
    QList<int> counts;
    for (const ClassInfo& info : dataset.classes) {
        names << info.name;
        counts << info.total();
    }
    Json items = Json::array();
    for (const Item& item : dataset.items) {
        if (item.isLabelled()) {
            items.push_back({{"path", item.path},
                             {"labels", QStringList{names[item.label]}},
                             {"split", keyOf(splitChoices, item.split)}});
        }
    }
    return {{"classes", objectOf(names, counts)},
            {"items", items},
            {"unlabelled", dataset.unlabelled()},
            {"unreadable", dataset.unreadable}};
}

QStringList datasetLines(const Dataset& dataset) {
    QStringList lines{tr("train\tvalid\ttest\tclass")};
    for (const ClassInfo& info : dataset.classes) {
        lines << fill("%1\t%2\t%3\t%4", info.count(Split::Train), info.count(Split::Valid),
                      info.count(Split::Test), info.name);
    }
    for (const QString& path : dataset.unlabelled()) {
        lines << fill(tr("No label: %1"), path);
    }
    return lines + toLines(dataset.unreadable);
}

} // namespace

Action scanCommand(CLI::App& app) {
    return [data = addDataFlags(app)](Console& console) -> Report {
        const Dataset dataset = data->load(console.job());
        Readiness readiness = checkReadiness(dataset);
        if (readiness.obstacle) {
            readiness.warnings.prepend(readiness.obstacle->about(dataset.root).message());
        }
        for (const QString& warning : readiness.warnings) {
            console.sink()(NoticeEvent{warning});
        }
        Json json = datasetJson(dataset);
        json["warnings"] = readiness.warnings;
        return {.json = json, .lines = datasetLines(dataset)};
    };
}

} // namespace pupil::cli
