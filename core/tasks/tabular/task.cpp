#include "core/tasks/tabular/task.h"

#include "core/task/data_source.h"
#include "core/task/model_file.h"
#include "core/tasks/tabular/settings.h"
#include "core/tasks/tabular/trainer.h"

namespace pupil {
namespace {

TaskDefinition::Info withoutImageSettings(TaskDefinition::Info info) {
    info.ignoredSettings = {"weights", "continues", "precision", "loader_threads", "cache_mb"};
    return info;
}

QStringList doubtsAbout(const Sheet& sheet, const TableChoices& given, const TableChoices& choices) {
    QStringList warnings;
    for (int column = 0; column < sheet.names.size(); ++column) {
        const Survey& survey = sheet.surveys[column];
        const QString& name = sheet.names[column];
        const bool isQuantity =
            choices.kinds[name] == ColumnKind::Number || choices.kinds[name] == ColumnKind::Date;
        if (!isQuantity && !given.kinds.contains(name) && survey.firstText >= 0 &&
            2 * (survey.numbers + survey.dates) > sheet.rowCount() - survey.blank) {
            const CsvRow& row = sheet.rows[survey.firstText];
            warnings << fill(tr("Column \"%1\" is not read as numbers or dates, because of cells such as "
                                "\"%2\" in line %3."),
                             name, row.cells[column].left(60), row.line);
        }
    }
    return warnings;
}

std::unique_ptr<TableModel> tableModelFor(const TaskDefinition& task, const TableCard& card) {
    TableShape shape{.numbers = card.encoder.numberCount(),
                     .bins = card.bins,
                     .outputs = std::max<qsizetype>(1, card.target.classes.size())};
    for (const Feature& feature : card.encoder.features.first(card.encoder.categoryCount())) {
        shape.categories.push_back(feature.categories.size());
    }
    return std::make_unique<TableModel>(task, card, tableNetwork(shape));
}

} // namespace

TabularTask::TabularTask()
    : TabularTask({.key = "table",
                   .title = QT_TR_NOOP("tabular prediction"),
                   .learnsFrom = {AnnotationKind::Classes, AnnotationKind::Number},
                   .settings = infoOn<TabularSettings>()}) {}

TabularTask::TabularTask(Info info) : TableTask(withoutImageSettings(std::move(info))) {}

TableChoices TabularTask::complete(TableChoices given, const Sheet& sheet) const {
    // Separators at the ends of the lines leave empty columns there.
    qsizetype last = sheet.names.size() - 1;
    while (last > 0 && sheet.surveys[last].distinct == 0) {
        --last;
    }
    given.target = columnNamed(sheet, given.target, last);
    TableChoices choices = withNamesOf(sheet, given);
    choices.user = choices.item = QString();
    // In a sheet that is laid out for another task, the ids are what there is to learn from.
    if (choices.group.isEmpty() && choices.autoGroups && &proposedTask(sheet, {}) == this) {
        choices.group = proposedGroupColumn(sheet, sheet.require(choices.target));
    }
    for (int column = 0; const QString& name : sheet.names) {
        // A new group's id tells nothing.
        const ColumnKind ofInput = name == choices.group ? ColumnKind::Ignore : proposedKind(sheet, column);
        choices.kinds[name] =
            choices.kinds.value(name, name == choices.target ? proposedTargetKind(sheet, column) : ofInput);
        ++column;
    }
    return choices;
}

TableData TabularTask::prepare(const SheetPointer& sheet, const TableChoices& given,
                               const TableChoices& choices, Job& job) const {
    TableNeeds needs{.categories = {.leastCount = 2, .most = 10'000},
                     .needed = quotedList({choices.target}),
                     .warnings = doubtsAbout(*sheet, given, choices)};
    for (const QString& name : sheet->names) {
        if (name != choices.target && choices.kinds[name] != ColumnKind::Ignore) {
            needs.fields.append({.name = name, .kind = choices.kinds[name]});
        }
    }
    if (needs.fields.isEmpty()) {
        throw Error(fill(tr("There is no column to predict \"%1\" from."), choices.target),
                    tr("Give another column the kind category, number or date. Columns are separated by "
                       "commas, semicolons, tabs or bars."),
                    Error::Kind::TooLittleData);
    }
    return encodeTable(sheet, choices, needs, job);
}

DataPointer TabularTask::load(DataSource& source, const Settings& settings) const {
    const DataPointer data = TableTask::load(source, settings);
    if (source.tableChoices().target.isEmpty()) {
        throw Error(tr("No column is named to predict."),
                    fill(tr("Give --target one of %1."), quotedList(source.sheet()->names)))
            .about(source.options().path);
    }
    return data;
}

DataOutline TabularTask::outline(const TrainingData& data, const Settings& settings, Job& job) const {
    DataOutline outline = TableTask::outline(data, settings, job);
    outline.measure = measureOf(tableOf(data)->target, settings.part<TabularSettings>().balance);
    return outline;
}

Recipe TabularTask::recipe(const Settings& settings, const DataFacts& facts) const {
    return recipeOf(
        {.batching = {64, 16, 512}, .efforts = {{{200, 2, 30}, {400, 4, 60}, {2000, 10, 150}}}, .rate = 3e-3},
        settings.training, facts.trainingCount, settings.machine.workers);
}

std::unique_ptr<Trainer> TabularTask::makeTrainer(const Plan& plan, Job& job, const EventSink& sink) const {
    const TableData& table = *tableOf(*plan.data);
    std::unique_ptr<TableModel> model = newModel(table, plan.settings);
    const TrainingRows rows = trainingRowsOf(table, model->card(), plan);
    return std::make_unique<TableTrainer>(std::move(model), rows, plan, job, sink);
}

std::unique_ptr<Trainer> TabularTask::joinTrainer(const WorkerSetup& setup, Job& job) const {
    QJsonObject description;
    TrainingRows rows;
    unpack(setup.material, description, rows.inputs, rows.targets);
    return std::make_unique<TableTrainer>(describedModel(description), rows, setup.plan, job, EventSink());
}

std::unique_ptr<Predictor> TabularTask::openModel(const QByteArray& fileBytes,
                                                  const QString& /*device*/) const {
    const TensorFile file = parseTensors(fileBytes);
    std::unique_ptr<TableModel> model = describedModel(descriptionIn(file.metadata).json);
    copyWeights(file.tensors, stateOf(model->network()), tr("model of this table"));
    return model;
}

std::unique_ptr<TableModel> TabularTask::newModel(const TableData& table, const Settings& settings) const {
    return tableModelFor(*this, cardFor(table, settings.part<TabularSettings>().balance));
}

std::unique_ptr<TableModel> TabularTask::describedModel(const QJsonValue& description) const {
    return tableModelFor(*this, tableCardFromJson(description));
}

} // namespace pupil
