#pragma once

// Questions to a model of ratings.

#include "core/tasks/recommend/predictor.h"

namespace pupil {

struct RankedItem {
    QString item;
    QString title; ///< Empty if the model was given none.
    double score = 0;
    int ratings = 0; ///< Among the training rows.
};

struct ItemList {
    QList<RankedItem> items; ///< The highest score first.
    bool isKnown = true;     ///< Otherwise these are the items that are rated best by everyone.
    QString note;            ///< Says so, or that rated items could not be left out.
};

/// The items that the user has not rated, by the rating that is predicted.
[[nodiscard]] ItemList recommendTo(const RatingsModel& model, const QString& user, Job& job);
/// By the cosine of their factors. Items with few ratings are left out, since theirs say little. `item` may
/// be a title.
[[nodiscard]] ItemList itemsLike(const RatingsModel& model, const QString& item, Job& job);
/// How much higher than usual each item is rated, whoever rates it and whatever their taste.
[[nodiscard]] ItemList itemBiases(const RatingsModel& model);

} // namespace pupil
