#pragma once

#include "core/metrics/measure.h"
#include "core/tables/table_data.h"
#include "core/training/config.h"

namespace pupil {

class RowNetwork;

/// All that the file of a model of a table or of ratings says besides its weights.
struct TableCard {
    TaskKind task = TaskKind::Table;
    Encoder encoder;
    Target target;
    // Of the table that it was made from.
    TableChoices choices;
    Notation notation;
    char separator = ',';
    QString fingerprint;

    int bins = 1; ///< For each number.

    // Of ratings. Users and items are in the order of the encoder's two features.
    Filter filter = Filter::Dot;
    int factors = 1;
    QStringList titles;
    bool isBalanced = false; ///< Its classes counted alike in training, however rare.
    // These are never saved.
    QString run;             ///< The folder that knows its rows, if that is at hand.
    QList<QList<int>> rated; ///< For each user, the items, as a model of formats 4 and 5 lists them itself.

    [[nodiscard]] Measure measure() const {
        const Measure ofClasses = isBalanced ? Measure::BalancedAccuracy : Measure::Accuracy;
        return target.isNumber() ? Measure::Rmse : ofClasses;
    }
};

[[nodiscard]] TableCard cardFor(const TableData& data, const TrainingConfig& config);
[[nodiscard]] std::shared_ptr<RowNetwork> networkFor(const TableCard& card);

[[nodiscard]] QJsonObject toMetadata(const TableCard& card);
[[nodiscard]] TableCard
tableCardFromMetadata(const QJsonObject& metadata); ///< Throws an Error if it is none.

} // namespace pupil
