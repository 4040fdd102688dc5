#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/dataset/readiness.h"

namespace pupil::cli {
namespace {

QJsonObject datasetJson(const Dataset& dataset) {
    QJsonObject classes;
    QJsonArray order;
    for (const ClassInfo& info : dataset.classes) {
        classes[info.name] = info.total();
        order << info.name;
    }
    QJsonArray items;
    for (const Item& item : dataset.items) {
        if (item.isLabelled()) {
            items << QJsonObject{{"path", item.path},
                                 {"labels", QJsonArray{dataset.classes[item.label].name}},
                                 {"split", keyOf(splitChoices, item.split)}};
        }
    }
    return {{"classes", classes},
            {"class_order", order},
            {"items", items},
            {"unlabelled", QJsonArray::fromStringList(dataset.unlabelled())},
            {"unreadable", toJson(dataset.unreadable)}};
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
        QJsonObject json = datasetJson(dataset);
        json["warnings"] = QJsonArray::fromStringList(readiness.warnings);
        return {.json = json, .lines = datasetLines(dataset)};
    };
}

} // namespace pupil::cli
