#include "app/cli/scan.h"

#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "app/cli/setting_flags.h"
#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/pixels.h"
#include "core/dataset/relations.h"
#include "core/dataset/shortcuts.h"
#include "core/dataset/spellings.h"
#include "core/dataset/stacks.h"
#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "core/task/table_task.h"
#include "core/vision/unreadable.h"

namespace pupil::cli {
namespace {

QJsonArray objectsJson(const Dataset& dataset, const Item& item) {
    QJsonArray objects;
    for (const Box& box : item.boxes) {
        QJsonObject object{
            {"class", dataset.classes[box.label].name}, {"box", toJson(box.area)}, {"crowd", box.isCrowd}};
        if (dataset.hasMasks()) {
            object["area"] = areaOf(box.mask);
        }
        objects << object;
    }
    return objects;
}

QJsonObject datasetJson(const Dataset& dataset) {
    QVariantMap counts; // a QJsonObject moves its later keys at each insertion
    for (const ClassInfo& info : dataset.classes) {
        counts[info.name] = info.total();
    }
    QJsonArray items;
    QJsonArray missing;
    for (const Item& item : dataset.items) {
        if (item.isLabelled() && !item.excluded) {
            QJsonObject json{{"path", item.name()},
                             {"labels", arrayOf(dataset.namesOf(item.labels))},
                             {"split", keyOf(splitChoices, item.split)},
                             {"origin", keyOf(originChoices, item.origin)},
                             {"group", orNull(item.group)}};
            if (dataset.hasPlaces()) {
                json["objects"] = objectsJson(dataset, item);
            }
            (item.missing ? missing : items) << json;
        }
    }
    return {{"classes", QJsonObject::fromVariantMap(counts)},
            {"items", items},
            {"unlabelled", arrayOf(dataset.unlabelled())},
            {"unreadable", jsonOf(dataset.unreadable)},
            {"excluded", arrayOf(dataset.pathsWhere(&Item::excluded))},
            {"missing", missing},
            {"masks", arrayOf(dataset.masks)},
            {"label_files", arrayOf(dataset.labelFiles)},
            {"multi_label", dataset.multiLabel},
            {"numeric", dataset.isNumeric},
            {"grouping", groupingText(dataset)}};
}

QJsonObject pixelsJson(const Dataset& dataset) {
    const PixelFacts facts = pixelFactsOf(dataset);
    QJsonArray unused;
    for (const int channel : facts.widest.unusedBy(dataset.exposure)) {
        unused << channel + 1;
    }
    QJsonObject json = toJson(dataset.exposure);
    json["bits"] = facts.bits;
    json["deep_pictures"] = facts.deep;
    json["channel_count"] = facts.widest.channels;
    json["unused_channels"] = unused;
    return json;
}

QJsonArray shortcutsJson(const Dataset& dataset) {
    QJsonArray json;
    for (const auto& [cue, className, accuracy] : shortcutsOf(dataset)) {
        json << QJsonObject{{"cue", keyOf(cueChoices, cue)}, {"class", className}, {"accuracy", accuracy}};
    }
    return json;
}

void addHistogram(Summary& report, const Histogram& histogram) {
    constexpr qsizetype perLine = 8;
    const auto& [low, high] = histogram.extent;
    QJsonObject pixels = report.json.value("pixels").toObject();
    pixels["histogram"] = QJsonObject{{"low", low}, {"high", high}, {"counts", arrayOf(histogram.counts)}};
    report.json["pixels"] = pixels;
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

QStringList datasetLines(const Dataset& dataset, const LabelFile& labelFile) {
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
    for (const QString& cell : labelFile.rowsWithoutFile) {
        lines << fill(tr("No image: %1"), cell);
    }
    return lines + linesOf(dataset.unreadable) +
           (pixelFactsOf(dataset).areUnusual() ? QStringList{pixelsText(dataset)} : QStringList());
}

Summary tableSummary(const TableData& data) {
    const Sheet& sheet = *data.sheet;
    QJsonArray columns;
    QStringList lines{tr("kind\tmissing\tvalues\tcolumn")};
    for (const QString& name : sheet.names) {
        const Survey& survey = sheet.surveys[columns.size()];
        const ColumnKind kind = data.choices.kinds[name];
        const QString key = keyOf(columnKindChoices, kind);
        columns << QJsonObject{{"name", name},
                               {"kind", key},
                               {"missing", missingAs(kind, survey)},
                               {"distinct", survey.distinct}};
        lines << fill("%1\t%2\t%3\t%4", key, missingAs(kind, survey), survey.distinct, name);
    }
    lines << fill(tr("The target is \"%1\", with %2 rows for training and %3 for validation."),
                  data.choices.target, data.training.size(), data.validation.size());
    const QString grouping = groupingText(data);
    if (!grouping.isEmpty()) {
        lines << groupingLine(grouping);
    }
    return {.json = {{"task", data.choices.task},
                     {"layout", data.choices.task},
                     {"masks", QJsonArray()},
                     {"target", data.choices.target},
                     {"rows", sheet.rowCount()},
                     {"columns", columns},
                     {"classes", arrayOf(data.target.classes)},
                     {"train_rows", arrayOf(data.training)},
                     {"valid_rows", arrayOf(data.validation)},
                     {"fingerprint", data.fingerprint},
                     {"group_column", orNull(data.choices.group)},
                     {"grouping", grouping},
                     {"warnings", arrayOf(data.warnings)}},
            .lines = lines,
            .warnings = data.warnings};
}

} // namespace

Summary scanSummary(const Dataset& dataset, const LabelFile& labelFile, Job& job) {
    const Layout layout = layoutOf(dataset);
    const ImageTask& task = proposedTask(dataset, layout);
    Readiness readiness = task.outline(*imageData(dataset), {.task = task.key()}, job).readiness;
    if (readiness.obstacle) {
        readiness.warnings.prepend(readiness.obstacle->about(dataset.root).message());
    }
    QJsonObject json = datasetJson(dataset);
    json["task"] = layout.task;
    json["layout"] = layout.name;
    json["summary"] = layout.line();
    json["rows_without_file"] = arrayOf(labelFile.rowsWithoutFile);
    json["files_without_row"] = arrayOf(labelFile.filesWithoutRow);
    json["pixels"] = pixelsJson(dataset);
    json["stacks"] = stackText(longestAxesIn(dataset), dataset.exposure.stack);
    json["shortcuts"] = shortcutsJson(dataset);
    json["warnings"] = arrayOf(readiness.warnings + labelFile.warnings());
    return {.json = json,
            .lines = QStringList{layout.line()} + datasetLines(dataset, labelFile),
            .warnings = readiness.warnings};
}

Action scanCommand(CLI::App& app) {
    const auto data = addDataFlags(app);
    addTableFlags(app, data->table);
    addText(
        app, "--task", [&task = data->table.task](const QString& text) { task = taskNamed(text).key(); },
        keysOf(tasksOfType<TableTask>()))
        ->group("Tables");
    return [data](Console& console) {
        DataSource source = console.open(*data);
        if (readsTable(source, data->table.task)) {
            const TableChoices choices = source.tableChoices();
            return tableSummary(*makeTableData(source.sheet(), choices, console.job()));
        }
        const Dataset& dataset = source.images();
        Summary report = scanSummary(dataset, source.labelFile(), console.job());
        if (const Histogram histogram = histogramOf(dataset, console.job()); !histogram.counts.isEmpty()) {
            addHistogram(report, histogram);
        }
        return report;
    };
}

} // namespace pupil::cli
