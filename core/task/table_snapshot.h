// What a run keeps of its table: where it is, how it was read, and what the model's file must not tell.
#pragma once

#include "core/tabular/table_data.h"

#include <QSet>

namespace pupil {

[[nodiscard]] QByteArray snapshotOf(const TableData& data, const QString& runPath);
[[nodiscard]] QString tablePathOf(const QString& runPath); ///< Where it was when the run began.
/// The table may have moved together with the run. Throws an Error if it has changed.
[[nodiscard]] TablePointer readTableSnapshot(const QString& runPath, Job& job);

/// What a run knows of its model's training rows.
struct LearntRows {
    // Their RowKeys.
    QSet<ContentHash> contents; ///< None unless they are distinctive.
    QSet<ContentHash> groups;
    QJsonValue details; ///< It has the keys of TableTask::snapshotDetails().
};

/// Nothing for an empty path, or a run that cannot tell.
[[nodiscard]] std::optional<LearntRows> learntRowsOf(const QString& runPath, Job& job);

} // namespace pupil
