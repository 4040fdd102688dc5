#pragma once

#include "core/tasks/tabular/task.h"

namespace pupil {

/// Collaborative filtering: predicts a rating from its user and its item.
class RecommendTask : public TabularTask {
public:
    RecommendTask();

    [[nodiscard]] bool recognises(const Sheet& sheet, const TableChoices& given) const override;
    [[nodiscard]] TableChoices complete(TableChoices given, const Sheet& sheet) const override;
    [[nodiscard]] TableData prepare(const SheetPointer& sheet, const TableChoices& given,
                                    const TableChoices& choices, Job& job) const override;
    [[nodiscard]] QString TableChoices::* roleOf(const Sheet& second,
                                                 const TableChoices& choices) const override;
    [[nodiscard]] QJsonObject snapshotDetails(const TableData& table) const override;
    [[nodiscard]] DataPointer load(DataSource& source, const Settings& settings) const override;
    [[nodiscard]] Recipe recipe(const Settings& settings, const DataFacts& facts) const override;

protected:
    [[nodiscard]] std::unique_ptr<TableModel> newModel(const TableData& table,
                                                       const Settings& settings) const override;
    [[nodiscard]] std::unique_ptr<TableModel> describedModel(const QJsonValue& description) const override;
};

} // namespace pupil
