#include "app/cli/subject_flags.h"

#include "core/dataset/layouts/layout.h"
#include "core/project/location.h"

#include <QFileInfo>

namespace pupil::cli {

void addNotationFlags(CLI::App& app, Notation& notation) {
    addText(
        app, "--decimal",
        [&notation](const QString& text) {
            notation.mark = valueOf(decimalMarkChoices, text, tr("decimal mark"));
        },
        "point|comma, where a table's numbers leave a doubt")
        ->group("Tables");
    addText(
        app, "--date-order",
        [&notation](const QString& text) {
            notation.order = valueOf(dateOrderChoices, text, tr("order of dates"));
        },
        "dmy|mdy, where a table's dates leave a doubt")
        ->group("Tables");
}

std::shared_ptr<TableChoices> addTableFlags(CLI::App& app) {
    auto choices = std::make_shared<TableChoices>();
    for (CLI::Option* option :
         {addText(app, "--target", choices->target, "The column to predict"),
          addText(app, "--user", choices->user, "For ratings, the column of users; by default the first"),
          addText(app, "--item", choices->item, "For ratings, the column of items; by default the second"),
          addText(app, "--item-names", choices->titles,
                  "For ratings, a table of items and what they are called"),
          app.add_option_function<std::vector<std::string>>(
                 "--column",
                 [&kinds = choices->kinds](const std::vector<std::string>& entries) {
                     for (const QString& entry : toTexts(entries)) {
                         kinds[entry.section(u'=', 0, -2)] =
                             valueOf(columnKindChoices, entry.section(u'=', -1), tr("kind of column"));
                     }
                 },
                 "NAME=category|number|date|ignore, in place of the proposed kind")
              ->allow_extra_args(false)}) {
        option->group("Tables");
    }
    addNotationFlags(app, choices->notation);
    return choices;
}

bool meansTable(const QString& path, std::optional<TaskKind> task) {
    const bool isTable =
        task && readsRows(*task) ? !QFileInfo(path).isDir() && !isProjectFile(path) : isTableFile(path);
    if (task && isTable != readsRows(*task)) {
        throw Error(isTable ? tr("This is a table, and the task needs pictures.")
                            : tr("This is not a table."),
                    isTable ? tr("Name a folder of pictures or a project.") : tr("Name a CSV file."))
            .about(path);
    }
    return isTable;
}

TablePointer loadTable(const DataFlags& data, TableChoices choices, Console& console) {
    if (data.labels || !data.tables.isEmpty() || data.groupPattern || data.splitByFolders == true ||
        data.isNumeric || data.range || data.channels || data.stack.areGiven()) {
        throw Error(tr("The flags for labels, groups, folders and pixels are for pictures."),
                    tr("For a table, use --target, --column, --group-column and --valid-pct."));
    }
    choices.validShare = data.validShare.value_or(choices.validShare);
    choices.seed = data.splitSeed.value_or(data.seed.value_or(choices.seed));
    choices.group = data.tableOptions.groupColumn;
    choices.naIsClass = data.tableOptions.naIsLabel;
    choices.autoGroups = data.autoGroups.value_or(true);
    choices.titles = choices.titles.isEmpty() ? QString() : QFileInfo(choices.titles).absoluteFilePath();
    return makeTableData(readSheet(data.path, console.job()), choices, console.job());
}

SubjectFlags::Chosen SubjectFlags::choosePictures(Data::Use use, Console& console) const {
    if (*table != TableChoices()) {
        throw Error(tr("--target and the other flags for tables need a CSV file."),
                    tr("To label pictures from a table, use --label-table."))
            .about(data->path);
    }
    auto pictures = std::make_unique<Data>(*data, use, console);
    const TrainingConfig given = settings->config(*pictures);
    std::ignore = meansTable(data->path, given.task);
    const Dataset& dataset = pictures->loadFor(given);
    const Layout layout = layoutOf(dataset);
    const TrainingConfig config =
        settings->config(*pictures, layout.trainedTask().value_or(TaskKind::Images));
    if (config.task == layout.trainedTask()) {
        Console::say(layout.line());
    }
    const SubjectPointer subject = subjectOf(dataset, config.task);
    return {.subject = subject, .config = config, .pictures = std::move(pictures)};
}

SubjectFlags::Chosen SubjectFlags::chooseTable(Console& console) const {
    TrainingConfig config = settings->config();
    TableChoices choices = *table;
    if (settings->settings.contains("task") || config.task != TaskKind::Images) {
        choices.task = config.task;
        std::ignore = meansTable(data->path, config.task);
    }
    choices.seed = config.seed = data->seed.value_or(config.seed);
    const TablePointer rows = loadTable(*data, choices, console);
    if (rows->task() == TaskKind::Table && choices.target.isEmpty()) {
        throw Error(tr("No column is named to predict."),
                    fill(tr("Give --target one of %1."), quotedList(rows->sheet->names)))
            .about(data->path);
    }
    return {.subject = subjectOf(rows), .config = config};
}

SubjectFlags::Chosen SubjectFlags::choose(Data::Use use, Console& console) const {
    const bool namesRows = settings->settings.contains("task") &&
                           readsRows(withJson({}, {{"task", settings->settings.value("task")}}).task);
    Chosen chosen = meansTable(data->path, namesRows ? std::optional(TaskKind::Table) : std::nullopt)
                        ? chooseTable(console)
                        : choosePictures(use, console);
    const TrainingConfig config = withTask(chosen.config, chosen.subject->task());
    for (const QString& key : settings->settings.keys()) {
        if (!appliesTo(key, config)) {
            Console::warn({fill(tr("--%1 has no effect on %2."), QString(key).replace(u'_', u'-'),
                                appliesTo(key, config.task) ? tr("a model of tiles")
                                                            : titleOf(taskChoices, config.task))});
        }
    }
    return chosen;
}

} // namespace pupil::cli
