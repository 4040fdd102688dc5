#pragma once

#include "core/dataset/split.h"
#include "core/metrics/scores.h"
#include "core/tasks/tabular/predictor.h"

namespace pupil {

/// How much worse the model does when one column's cells are shuffled among the rows.
struct Importance {
    QString column;
    double score = 0; ///< The score that is lost, or the RMSE that is added.
    double loss = 0;  ///< What is added to the loss.
};

/// How a model does on rows whose answers are known.
struct TableReview {
    SheetPointer sheet;
    std::optional<Split> split;
    Assessment assessment;
    Assessment
        learnt;    ///< With no split, of the rows that do not count because the model has learnt from them.
    Scores scores; ///< Of classes only.
    QList<Importance> importance; ///< The column whose loss grows most comes first.
    QList<int> worstFirst;
    QStringList warnings;
};

/// The sheet as it was split for the model, or null if it is not the table that the model was made from.
[[nodiscard]] TablePointer ownTable(const TableModel& model, const SheetPointer& sheet, Job& job);

/// Of the rows that have an answer: those of a split, or else those that the model has not learnt from.
/// Throws an Error if there are none, and for a split of any but its own table.
[[nodiscard]] TableReview reviewTable(const TableModel& model, const SheetPointer& given,
                                      std::optional<Split> only, Job& job, const Notation& chosen = {});

// For a table.
[[nodiscard]] QStringList importanceHeaders(const Assessment& assessment);
[[nodiscard]] QStringList importanceCells(const Importance& importance, const Assessment& assessment);

} // namespace pupil
