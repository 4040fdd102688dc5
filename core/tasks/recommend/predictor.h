#pragma once

#include "core/nn/architecture.h"
#include "core/tasks/tabular/predictor.h"

namespace pupil {

/// What the file of a model of ratings says besides its TableCard.
struct RatingsCard {
    Filter filter = Filter::Dot;
    int factors = 1;
    QStringList titles; ///< Of the items, if a table of them was given.
    QList<QList<int>>
        rated; ///< For each user, the items. Only a file of format 5 lists them, and they are never saved.
};

/// Throws an Error if it is damaged, or `card` is not one of ratings.
[[nodiscard]] RatingsCard ratingsCardFromJson(const QJsonValue& json, const TableCard& card);

class RatingsModel : public TableModel {
public:
    RatingsModel(const TaskDefinition& task, const TableCard& card, RatingsCard ratings);

    [[nodiscard]] QJsonObject description() const override;
    /// Ratings under other names are taken in their usual order.
    [[nodiscard]] QList<int> columnsIn(const Sheet& sheet) const override;

    [[nodiscard]] const RatingsCard& ratings() const { return m_ratings; }
    [[nodiscard]] const Feature& users() const { return card().encoder.features[0]; }
    [[nodiscard]] const Feature& items() const { return card().encoder.features[1]; }
    [[nodiscard]] cv::Mat itemFactors() const; ///< For each item, the factors and last the bias.
    /// The positions of the items that the user at that position has rated. Nothing if its run is not at
    /// hand.
    [[nodiscard]] std::optional<QList<int>> ratedBy(int user, Job& job) const;

private:
    RatingsCard m_ratings;
};

} // namespace pupil
