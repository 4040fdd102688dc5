#pragma once

#include "core/metrics/measure.h"
#include "core/tabular/table_data.h"

namespace pupil {

[[nodiscard]] Measure measureOf(const Target& target, bool isBalanced);

/// What the file of a model of rows says besides its weights.
struct TableCard {
    Encoder encoder;
    Target target;
    // Of the table that it was made from.
    TableChoices choices;
    Notation notation;
    char separator = ',';
    QString fingerprint;

    int bins = 1;            ///< For each number.
    bool isBalanced = false; ///< Its classes counted alike in training, however rare.

    [[nodiscard]] Measure measure() const { return measureOf(target, isBalanced); }
};

[[nodiscard]] TableCard cardFor(const TableData& data, bool isBalanced);

[[nodiscard]] QJsonObject toJson(const TableCard& card);
[[nodiscard]] TableCard tableCardFromJson(const QJsonValue& json); ///< Throws an Error if it is damaged.

} // namespace pupil
