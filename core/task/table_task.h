#pragma once

#include "core/tabular/table_data.h"
#include "core/task/task_definition.h"

namespace pupil {

/// The rows of a sheet, with their answers and their split.
[[nodiscard]] DataPointer tableData(TablePointer table);
[[nodiscard]] const TablePointer& tableOf(const TrainingData& data); ///< Throws an Error for any other data.

/// A task that learns from tabular data.
class TableTask : public TaskDefinition {
public:
    using TaskDefinition::TaskDefinition;

    /// Whether a sheet looks like its own, given what the user has said so far.
    [[nodiscard]] virtual bool recognises(const Sheet& /*sheet*/, const TableChoices& /*given*/) const {
        return false;
    }
    /// With its columns and every column's kind decided, under the sheet's own names. Throws an Error for a
    /// name that the sheet lacks.
    [[nodiscard]] virtual TableChoices complete(TableChoices given, const Sheet& sheet) const = 0;
    /// `choices` are those that complete() made of `given`.
    [[nodiscard]] virtual TableData prepare(const SheetPointer& sheet, const TableChoices& given,
                                            const TableChoices& choices, Job& job) const = 0;
    /// If a second sheet only adds to the table that has these choices: the member that takes its path.
    [[nodiscard]] virtual QString TableChoices::* roleOf(const Sheet& /*second*/,
                                                         const TableChoices& /*choices*/) const {
        return nullptr;
    }
    /// What a run keeps of the rows besides their hashes, since the model's file must not tell it.
    [[nodiscard]] virtual QJsonObject snapshotDetails(const TableData& /*table*/) const { return {}; }

    [[nodiscard]] QString noun() const override { return tr("rows"); }
    [[nodiscard]] QLatin1StringView snapshotFile() const final;
    [[nodiscard]] DataPointer readData(const QString& runPath, Job& job) const final;
    [[nodiscard]] QString sourceOfRun(const QString& runPath) const final;
    /// Unless the source has a seed, the split takes that of the settings.
    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;
};

/// The one that the choices name, or else the latest registered that recognises the sheet, or else the first.
/// Throws an Error if they name a task that does not learn from tabular data.
[[nodiscard]] const TableTask& proposedTask(const Sheet& sheet, const TableChoices& given);
// These go by proposedTask(), whose key they put into the choices.
[[nodiscard]] TableChoices completed(TableChoices given, const Sheet& sheet);
/// Throws an Error if nothing can be learnt from the table so.
[[nodiscard]] TablePointer makeTableData(const SheetPointer& sheet, const TableChoices& given, Job& job);

} // namespace pupil
