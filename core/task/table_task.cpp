#include "core/task/table_task.h"

#include "core/task/data_source.h"
#include "core/task/registry.h"
#include "core/task/run_files.h"
#include "core/task/table_snapshot.h"

#include <QDir>

#include <ranges>

namespace pupil {
namespace {

QStringList flagsFor(const TableData& table) {
    const TableChoices& choices = table.choices;
    QStringList flags;
    const auto add = [&](const QString& name, const QString& value) {
        if (value.startsWith(u'-')) { // or it would be taken for a flag
            flags << fill("--%1=%2", name, value);
        } else if (!value.isEmpty()) {
            flags << "--" + name << value;
        }
    };
    add("target", choices.target);
    add("user", choices.user);
    add("item", choices.item);
    add("item-names", QDir::toNativeSeparators(choices.titles));
    TableChoices proposed = choices;
    proposed.kinds.clear();
    proposed = completed(proposed, *table.sheet);
    for (const auto& [column, kind] : choices.kinds.asKeyValueRange()) {
        if (proposed.kinds.value(column) != kind) {
            add("column", column + u'=' + keyOf(columnKindChoices, kind));
        }
    }
    if (choices.notation.mark) {
        add("decimal", keyOf(decimalMarkChoices, *choices.notation.mark));
    }
    if (choices.notation.order) {
        add("date-order", keyOf(dateOrderChoices, *choices.notation.order));
    }
    if (choices.naIsClass == true) {
        add("na", "class");
    } else if (choices.naIsClass && table.sheet->surveys[table.sheet->require(choices.target)].hasNaCode) {
        add("na", "missing");
    }
    if (!choices.autoGroups) {
        add("auto-groups", "off");
    }
    if (choices.validShare != TableChoices().validShare) {
        add("valid-pct", QVariant(choices.validShare).toString());
    }
    return flags;
}

class RowData : public TrainingData {
public:
    explicit RowData(TablePointer table) : m_table(std::move(table)) {}

    [[nodiscard]] const TablePointer& table() const { return m_table; }
    [[nodiscard]] QString source() const override { return m_table->sheet->path; }
    [[nodiscard]] SplitCounts counts() const override {
        return {
            {static_cast<int>(m_table->training.size()), static_cast<int>(m_table->validation.size()), 0}};
    }
    [[nodiscard]] QString fingerprint() const override { return m_table->fingerprint; }
    [[nodiscard]] QString grouping() const override { return groupingText(*m_table); }
    [[nodiscard]] QByteArray snapshot(const QString& runPath) const override {
        return snapshotOf(*m_table, runPath);
    }
    [[nodiscard]] QStringList arguments() const override { return flagsFor(*m_table); }
    [[nodiscard]] quint32 splitSeed() const override { return m_table->choices.seed; }

private:
    TablePointer m_table;
};

} // namespace

DataPointer tableData(TablePointer table) {
    return std::make_shared<RowData>(std::move(table));
}

const TablePointer& tableOf(const TrainingData& data) {
    const auto* rows = dynamic_cast<const RowData*>(&data);
    if (rows == nullptr) {
        throw Error(tr("This is not a table."), tr("Name a CSV file."), Error::Kind::Mismatch)
            .about(data.source());
    }
    return rows->table();
}

QLatin1StringView TableTask::snapshotFile() const {
    return run_files::table;
}

DataPointer TableTask::readData(const QString& runPath, Job& job) const {
    return tableData(readTableSnapshot(runPath, job));
}

QString TableTask::sourceOfRun(const QString& runPath) const {
    return tablePathOf(runPath);
}

DataPointer TableTask::load(DataSource& source, const Settings& settings) const {
    TableChoices choices = source.tableChoices();
    choices.task = key();
    choices.seed =
        source.options().splitSeed.value_or(source.options().seed.value_or(settings.training.seed));
    return tableData(makeTableData(source.sheet(), choices, source.job()));
}

DataOutline TableTask::outline(const TrainingData& data, const Settings& /*settings*/, Job& /*job*/) const {
    const TableData& table = *tableOf(data);
    DataOutline outline{.readiness = {.warnings = table.warnings},
                        .counts = data.counts(),
                        .facts = {.trainingCount = data.counts().count(Split::Train)},
                        .measure = table.target.isNumber() ? measures::rmse : measures::accuracy,
                        .grouping = data.grouping()};
    if (table.choices.task != key()) {
        outline.readiness.obstacle = Error(fill(tr("The table was read for %1, and the task is %2."),
                                                taskNamed(table.choices.task).title(), title()),
                                           tr("Choose the same task for both."), Error::Kind::Mismatch);
    }
    return outline;
}

const TableTask& proposedTask(const Sheet& sheet, const TableChoices& given) {
    const QList<const TableTask*> all = tasksOfType<TableTask>();
    if (given.task.isEmpty() && !all.isEmpty()) {
        const auto latestFirst = all | std::views::reverse;
        const auto found = std::ranges::find_if(
            latestFirst, [&](const TableTask* task) { return task->recognises(sheet, given); });
        return found == latestFirst.end() ? *all.first() : **found;
    }
    const auto* named = dynamic_cast<const TableTask*>(&taskNamed(given.task));
    if (named == nullptr) {
        throw Error(tr("This is a table, and the task needs images."),
                    tr("Name a folder of images or a project."), Error::Kind::Mismatch)
            .about(sheet.path);
    }
    return *named;
}

TableChoices completed(TableChoices given, const Sheet& sheet) {
    const TableTask& task = proposedTask(sheet, given);
    given.task = task.key();
    return task.complete(given, sheet);
}

TablePointer makeTableData(const SheetPointer& sheet, const TableChoices& given, Job& job) try {
    const SheetPointer rows = given.keepsTotals ? withTotals(sheet) : sheet;
    const TableChoices choices = completed(given, *rows);
    return std::make_shared<TableData>(proposedTask(*rows, choices).prepare(rows, given, choices, job));
} catch (const Error& error) {
    throw error.file().isEmpty() ? error.about(sheet->path) : error;
}

} // namespace pupil
