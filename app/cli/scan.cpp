#include "app/cli/command.h"
#include "app/cli/subject_flags.h"
#include "core/dataset/good_parts.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/pixels.h"
#include "core/dataset/readiness.h"
#include "core/dataset/relations.h"
#include "core/dataset/shortcuts.h"
#include "core/dataset/spellings.h"
#include "core/dataset/stacks.h"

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
                .push_back({{"path", item.name()},
                            {"labels", dataset.namesOf(item.labels)},
                            {"split", keyOf(splitChoices, item.split)},
                            {"origin", keyOf(originChoices, item.origin)},
                            {"group", item.group.isEmpty() ? Json() : Json(item.group)}});
        }
    }
    return {{"classes", objectOf(dataset.classNames(), counts)},
            {"items", items},
            {"unlabelled", dataset.unlabelled()},
            {"unreadable", dataset.unreadable},
            {"excluded", dataset.pathsWhere(&Item::excluded)},
            {"missing", missing},
            {"masks", dataset.masks},
            {"label_files", dataset.labelFiles},
            {"multi_label", dataset.multiLabel},
            {"numeric", dataset.isNumeric},
            {"grouping", groupingText(dataset)}};
}

Json pixelsJson(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    Json json = fromQt(toJson(dataset.exposure));
    QList<int> unused = facts.widest.unusedBy(dataset.exposure);
    std::ranges::transform(unused, unused.begin(), [](int channel) { return channel + 1; });
    json.update({{"bits", facts.bits},
                 {"deep_pictures", facts.deep},
                 {"channel_count", facts.widest.channels},
                 {"unused_channels", unused}});
    return json;
}

Json shortcutsJson(const Dataset& dataset) {
    Json json = Json::array();
    for (const auto& [cue, className, accuracy] : shortcutsOf(dataset)) {
        json.push_back({{"cue", keyOf(cueChoices, cue)}, {"class", className}, {"accuracy", accuracy}});
    }
    return json;
}

void addHistogram(Report& report, const Histogram& histogram) {
    constexpr qsizetype perLine = 8;
    const auto& [low, high] = histogram.extent;
    report.json["pixels"]["histogram"] = {{"low", low}, {"high", high}, {"counts", histogram.counts}};
    for (qsizetype first = 0; first < histogram.counts.size(); first += perLine) {
        const auto sumOf = [](const QList<int>& counts) {
            return std::reduce(counts.begin(), counts.end(), 0.0);
        };
        const double share = sumOf(histogram.counts.mid(first, perLine)) / sumOf(histogram.counts);
        const double from =
            std::lerp(low, high, static_cast<double>(first) / static_cast<double>(histogram.counts.size()));
        report.lines << fill("%1\t%2", numberText(from), QString(qCeil(60 * share), u'#'));
    }
}

QStringList datasetLines(const Dataset& dataset, const LabelTable& table) {
    QStringList lines{tr("train\tvalid\ttest\tclass")};
    for (const ClassInfo& info : dataset.classes) {
        lines << fill("%1\t%2\t%3\t%4", info.count(Split::Train), info.count(Split::Valid),
                      info.count(Split::Test), info.name);
    }
    if (const QString grouping = groupingText(dataset); !grouping.isEmpty()) {
        lines << groupingLine(grouping);
    }
    if (!dataset.spellings.isEmpty()) {
        lines << spellingsText(dataset.spellings);
    }
    for (const QString& path : dataset.unlabelled()) {
        lines << fill(tr("No label: %1"), path);
    }
    for (const QString& cell : table.rowsWithoutFile) {
        lines << fill(tr("No picture: %1"), cell);
    }
    return lines + toLines(dataset.unreadable) +
           (pixelFactsOf(dataset).areUnusual() ? QStringList{pixelsText(dataset)} : QStringList());
}

Report tableReport(const TableData& data) {
    const Sheet& sheet = *data.sheet;
    Console::warn(data.warnings);
    Report report{.json = {{"task", keyOf(taskChoices, data.task())},
                           {"layout", keyOf(taskChoices, data.task())},
                           {"masks", Json::array()},
                           {"target", data.choices.target},
                           {"rows", sheet.rowCount()},
                           {"columns", Json::array()},
                           {"classes", data.target.classes},
                           {"train_rows", data.training},
                           {"valid_rows", data.validation},
                           {"fingerprint", data.fingerprint},
                           {"group_column", data.choices.group.isEmpty() ? Json() : Json(data.choices.group)},
                           {"grouping", groupingText(data)},
                           {"warnings", data.warnings}},
                  .lines = {tr("kind\tmissing\tvalues\tcolumn")}};
    for (qsizetype i = 0; const QString& name : sheet.names) {
        const Survey& survey = sheet.surveys[i++];
        const ColumnKind kind = data.choices.kinds[name];
        const QString key = keyOf(columnKindChoices, kind);
        report.json["columns"].push_back({{"name", name},
                                          {"kind", key},
                                          {"missing", missingAs(kind, survey)},
                                          {"distinct", survey.distinct}});
        report.lines << fill("%1\t%2\t%3\t%4", key, missingAs(kind, survey), survey.distinct, name);
    }
    report.lines << fill(tr("The target is \"%1\", with %2 rows for training and %3 for validation."),
                         data.choices.target, data.training.size(), data.validation.size());
    if (const QString grouping = groupingText(data); !grouping.isEmpty()) {
        report.lines << groupingLine(grouping);
    }
    return report;
}

} // namespace

Report scanReport(const Dataset& dataset, const LabelTable& table) {
    const Layout layout = layoutOf(dataset);
    Job job;
    Readiness readiness = layout.trainedTask() == TaskKind::Anomaly ? goodPartsOf(dataset, {}, job).readiness
                                                                    : checkReadiness(dataset);
    if (readiness.obstacle) {
        readiness.warnings.prepend(readiness.obstacle->about(dataset.root).message());
    }
    Console::warn(readiness.warnings);
    Json json = datasetJson(dataset);
    json["task"] = layout.task;
    json["layout"] = layout.name;
    json["summary"] = layout.line();
    json["rows_without_file"] = table.rowsWithoutFile;
    json["files_without_row"] = table.filesWithoutRow;
    json["pixels"] = pixelsJson(dataset);
    json["stacks"] = stackText(longestAxesIn(dataset), dataset.exposure.stack);
    json["shortcuts"] = shortcutsJson(dataset);
    json["warnings"] = readiness.warnings + table.warnings();
    return {.json = json, .lines = QStringList{layout.line()} + datasetLines(dataset, table)};
}

Action scanCommand(CLI::App& app) {
    const auto table = addTableFlags(app);
    addText(
        app, "--task",
        [&task = table->task](const QString& text) { task = valueOf(taskChoices, text, tr("task")); },
        "table|ratings")
        ->group("Tables");
    return [flags = addDataFlags(app), table](Console& console) {
        if (meansTable(flags->path, table->task)) {
            return tableReport(*loadTable(*flags, *table, console));
        }
        Data data(*flags, Data::Use::Read, console);
        const Dataset& dataset = data.load();
        Report report = scanReport(dataset, data.table());
        if (const Histogram histogram = histogramOf(dataset, console.job()); !histogram.counts.isEmpty()) {
            addHistogram(report, histogram);
        }
        return report;
    };
}

} // namespace pupil::cli
