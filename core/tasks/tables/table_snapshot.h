// What a run keeps of its table: where it is, how it was read, and what the model's file must not tell.
#pragma once

#include "core/tasks/tables/table_card.h"

#include <QSet>

namespace pupil {

[[nodiscard]] QByteArray snapshotOf(const TableData& data, const QString& runPath);
/// The table may have moved together with the run. Throws an Error if it has changed.
[[nodiscard]] TablePointer readTableSnapshot(const QString& runPath, Job& job);

/// The RowKeys of a model's training rows.
struct LearntRows {
    QSet<ContentHash> contents; ///< None unless they are distinctive.
    QSet<ContentHash> groups;
};

// These give nothing for a model whose run is not at hand.
[[nodiscard]] std::optional<LearntRows> learntRowsOf(const TableCard& card, Job& job);
/// The positions of the items that the user at that position has rated.
[[nodiscard]] std::optional<QList<int>> ratedBy(const TableCard& card, int user, Job& job);

} // namespace pupil
