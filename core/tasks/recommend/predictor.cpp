#include "core/tasks/recommend/predictor.h"

#include "core/base/json_lists.h"
#include "core/nn/row_networks.h"
#include "core/nn/weights.h"
#include "core/task/matrices.h"
#include "core/task/model_file.h"
#include "core/task/table_snapshot.h"

#include <ranges>

namespace pupil {

RatingsCard ratingsCardFromJson(const QJsonValue& json, const TableCard& card) {
    RatingsCard ratings{.filter = valueOf(filterChoices, json["filter"].toString("dot"), tr("filter")),
                        .factors = json["factors"].toInt(1),
                        .titles = listFromJson<QString>(json["titles"])};
    for (const QJsonValue items : json["rated"].toArray()) {
        ratings.rated << listFromJson<int>(items);
    }
    const QList<Feature>& sides = card.encoder.features;
    const auto isItem = [&](int item) { return item >= 0 && item < sides[1].categories.size(); };
    if (sides.size() != 2 || card.encoder.numberCount() > 0 || !card.target.isNumber() ||
        ratings.factors < 1 || ratings.factors > factorLimit ||
        !std::ranges::all_of(ratings.rated | std::views::join, isItem)) {
        throw damagedDescription();
    }
    return ratings;
}

RatingsModel::RatingsModel(const TaskDefinition& task, const TableCard& card, RatingsCard ratings)
    : TableModel(task, card,
                 ratingsNetwork(ratings.filter, ratings.factors, card.encoder.features[0].counts,
                                card.encoder.features[1].counts)),
      m_ratings(std::move(ratings)) {}

QJsonObject RatingsModel::description() const {
    QJsonObject json = TableModel::description();
    json["filter"] = keyOf(filterChoices, m_ratings.filter);
    json["factors"] = m_ratings.factors;
    json["titles"] = toJsonArray(m_ratings.titles);
    return json;
}

QList<int> RatingsModel::columnsIn(const Sheet& sheet) const {
    const QList<int> named = TableModel::columnsIn(sheet);
    if (named[0] < 0 && named[1] < 0 && sheet.names.size() >= 2) {
        return {0, 1, sheet.names.size() > 2 ? 2 : -1};
    }
    return named;
}

cv::Mat RatingsModel::itemFactors() const {
    return toMatrix(stateOf(network()).at("items").slice(0, 1));
}

std::optional<QList<int>> RatingsModel::ratedBy(int user, Job& job) const {
    if (!m_ratings.rated.isEmpty()) {
        return m_ratings.rated.value(user);
    }
    return learntRowsOf(run(), job).transform([user](const LearntRows& rows) {
        return listFromJson<int>(rows.details["rated"][user]);
    });
}

} // namespace pupil
