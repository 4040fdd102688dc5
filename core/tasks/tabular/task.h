#pragma once

#include "core/task/table_task.h"

namespace pupil {

class TableModel;

/// Predicts one column of a table from the others.
class TabularTask : public TableTask {
public:
    TabularTask();

    [[nodiscard]] TableChoices complete(TableChoices given, const Sheet& sheet) const override;
    [[nodiscard]] TableData prepare(const SheetPointer& sheet, const TableChoices& given,
                                    const TableChoices& choices, Job& job) const override;
    /// It wants the target named.
    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    [[nodiscard]] DataOutline outline(const TrainingData& data, const Settings& settings,
                                      Job& job) const override;

    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override;
    [[nodiscard]] std::unique_ptr<Trainer> makeTrainer(const Plan& plan, Job& job,
                                                       const EventSink& sink) const final;
    [[nodiscard]] std::unique_ptr<Trainer> joinTrainer(const WorkerSetup& setup, Job& job) const final;
    [[nodiscard]] std::unique_ptr<Predictor> openModel(const QByteArray& fileBytes,
                                                       const QString& device) const final;

protected:
    /// It ignores the settings that are about images.
    explicit TabularTask(Info info);

    // Both give a model whose weights are yet to be set.
    [[nodiscard]] virtual std::unique_ptr<TableModel> newModel(const TableData& table,
                                                               const Settings& settings) const;
    /// Throws an Error if the description is damaged.
    [[nodiscard]] virtual std::unique_ptr<TableModel> describedModel(const QJsonValue& description) const;
};

} // namespace pupil
