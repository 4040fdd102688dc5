#pragma once

#include "core/insight/groups.h"
#include "core/metrics/scores.h"
#include "core/tasks/images/outputs.h"

#include <QSet>

namespace pupil {

/// How a model does on some labelled pictures.
struct Review {
    Dataset dataset;
    std::optional<Split> split;
    Assessment assessment;
    Scores scores;               ///< Of classes only.
    QList<int> byLoss;           ///< The evaluation's pictures.
    QHash<int, QString> answers; ///< In words, by id.
    ModelCard card;
    QList<GroupResult> groups;

    [[nodiscard]] const Evaluation& evaluation() const { return assessment.evaluation; }
    [[nodiscard]] const Item& item(int picture) const { return dataset.items[assessment.items[picture]]; }
};

/// Throws an Error if none of the pictures has outputs and a class that the model knows.
[[nodiscard]] Review reviewOf(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                              std::optional<Split> split, Job& job);

/// Some of a review's pictures.
struct Pick {
    enum class Kind { All, Cell, Class, Chosen };

    Kind kind = Kind::All;
    int actual = 0; ///< For a cell, and for a class, whose pictures are those that have it or are given it.
    int predicted = 0; ///< For a cell.
    QSet<int> ids;     ///< These may be outside the review's split.
};

/// Positions in Dataset::items, the highest loss first.
[[nodiscard]] QList<int> picked(const Review& review, const Pick& pick);

} // namespace pupil
