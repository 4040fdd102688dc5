#include "core/tasks/recommend/recommendations.h"

#include "core/vectors/matrix.h"

#include <numeric>

namespace pupil {
namespace {

ItemList rankedBy(const RatingsModel& model, std::vector<int> items,
                  const std::function<double(int)>& score) {
    const Feature& all = model.items();
    std::ranges::stable_sort(items, std::greater(), score);
    ItemList list;
    for (const int item : items) {
        list.items.append({.item = all.categories[item],
                           .title = model.ratings().titles.value(item),
                           .score = score(item),
                           .ratings = all.counts[item]});
    }
    return list;
}

std::vector<int> everyItem(const RatingsModel& model) {
    std::vector<int> items(model.items().categories.size());
    std::ranges::iota(items, 0);
    return items;
}

/// `user` is -1 for anyone.
ItemList byPredictedRating(const RatingsModel& model, int user, Job& job) {
    std::vector<int> items = everyItem(model);
    cv::Mat_<float> pairs(static_cast<int>(items.size()), 2, static_cast<float>(user + 1));
    for (const int item : items) {
        pairs(item, 1) = static_cast<float>(item + 1);
    }
    const cv::Mat outputs = model.outputs(pairs, items, job);
    const std::optional<QList<int>> known = user < 0 ? QList<int>() : model.ratedBy(user, job);
    const QList<int> rated = known.value_or(QList<int>());
    std::erase_if(items, [seen = QSet(rated.begin(), rated.end())](int item) { return seen.contains(item); });
    // Sorted before the answers are held to the ratings' range, which would make ties of the best.
    ItemList list = rankedBy(model, items, [&](int item) { return outputs.at<float>(item); });
    if (!known) {
        list.note =
            tr("Only the model's run knows what each user has rated, so this list may have such items.");
    }
    for (RankedItem& entry : list.items) {
        entry.score = model.card().target.numberFor(static_cast<float>(entry.score));
    }
    return list;
}

ItemList forAnyone(const RatingsModel& model, const QString& name, Job& job) {
    ItemList list = byPredictedRating(model, -1, job);
    list.isKnown = false;
    list.note =
        fill(tr("The model has no ratings for \"%1\". These items are rated best by everyone."), name);
    return list;
}

} // namespace

ItemList recommendTo(const RatingsModel& model, const QString& user, Job& job) {
    const auto position = static_cast<int>(model.users().categories.indexOf(categoryIn(user)));
    return position < 0 ? forAnyone(model, user, job) : byPredictedRating(model, position, job);
}

ItemList itemsLike(const RatingsModel& model, const QString& item, Job& job) {
    const Feature& all = model.items();
    qsizetype position = all.categories.indexOf(categoryIn(item));
    if (position < 0 && !item.trimmed().isEmpty()) {
        position = model.ratings().titles.indexOf(item.simplified(), 0, Qt::CaseInsensitive);
    }
    if (position < 0 || position >= all.categories.size()) {
        return forAnyone(model, item, job);
    }
    cv::Mat factors = model.itemFactors().colRange(0, model.ratings().factors).clone();
    normaliseRows(factors);
    const cv::Mat cosines = dots(factors, factors.row(static_cast<int>(position)));
    const int enough = std::min(10, all.counts[std::min<qsizetype>(all.counts.size() - 1, 100)]);
    std::vector<int> items = everyItem(model);
    std::erase_if(items, [&](int other) { return other == position || all.counts[other] < enough; });
    return rankedBy(model, items, [&](int other) { return cosines.at<float>(other); });
}

ItemList itemBiases(const RatingsModel& model) {
    const std::vector<int> items = everyItem(model);
    const cv::Mat factors = model.itemFactors();
    return rankedBy(model, items, [&](int item) {
        return factors.at<float>(item, factors.cols - 1) * model.card().target.scale.deviation;
    });
}

} // namespace pupil
