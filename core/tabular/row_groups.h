// Which rows of a table are related, so that a model which has learnt one would know the others.
#pragma once

#include "core/dataset/scan.h"
#include "core/tabular/columns.h"

namespace pupil {

/// The column that says who or what each row is about, if several rows can be about the same. Any other id
/// counts only if it all but gives the target away. Empty if there is none.
[[nodiscard]] QString proposedGroupColumn(const Sheet& sheet, int target);

/// What tells rows apart, however they were written.
struct RowKeys {
    std::vector<ContentHash> contents; ///< Of each row's inputs and answer.
    std::vector<ContentHash> groups;   ///< Of its group, or 0. None if there is no such column.
    /// Whether equal rows are copies. With few possible rows, they are just as likely different cases.
    bool areDistinctive = false;
};

/// `group` is a column of the sheet, or -1.
[[nodiscard]] RowKeys keysOf(const QList<ColumnValues>& inputs, std::span<const double> truths,
                             const Sheet& sheet, int group);

/// For each row, a number that it shares with its group and, `withCopies`, its copies. -1 if it is alone.
[[nodiscard]] std::vector<int> clustersOf(const RowKeys& keys, bool withCopies);

} // namespace pupil
