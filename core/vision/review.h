#pragma once

#include "core/metrics/groups.h"
#include "core/metrics/scores.h"
#include "core/task/evaluation.h"
#include "core/vision/outputs.h"

#include <QSet>

namespace pupil {

class Classifier;
class DataSource;

/// How a model does on some labelled images.
struct Review {
    Dataset dataset;
    std::optional<Split> split;
    Assessment assessment;
    Scores scores;               ///< Of classes only.
    QList<int> byLoss;           ///< The evaluation's images.
    QHash<int, QString> answers; ///< In words, by id.
    QSet<int> mistakes;          ///< Ids. A number is never one.
    ModelCard card;
    QList<GroupResult> groups;
    QStringList warnings; ///< On the images of a DataSource that do not count.

    [[nodiscard]] const ClassEvaluation& evaluation() const { return assessment.evaluation; }
    [[nodiscard]] const Item& item(int image) const { return dataset.items[assessment.items[image]]; }
};

/// Throws an Error if none of the images has outputs and a class that the model knows.
[[nodiscard]] Review reviewOf(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                              std::optional<Split> split, Job& job);

/// Of one split of any data, or of all that the model has not learnt from. The source hears the warnings.
[[nodiscard]] Review reviewOf(const Classifier& classifier, DataSource& source, std::optional<Split> only);
/// The same, of the validation images if the data is the model's own.
[[nodiscard]] Review heldOutReviewOf(const Classifier& classifier, DataSource& source);
[[nodiscard]] Evaluation evaluationOf(const Review& review, Job& job); ///< Without outputs.

/// Some of a review's images.
struct Pick {
    enum class Kind { All, Mistakes, Cell, Class, Chosen };

    Kind kind = Kind::All;
    int actual = 0;    ///< For a cell, and for a class, whose images are those that have it or are given it.
    int predicted = 0; ///< For a cell.
    QSet<int> ids;     ///< These may be outside the review's split.
};

/// Positions in Dataset::items, the highest loss first.
[[nodiscard]] QList<int> picked(const Review& review, const Pick& pick);

} // namespace pupil
