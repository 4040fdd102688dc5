#include "core/quality/suggestions.h"

#include "core/dataset/readiness.h"
#include "core/embeddings/calibration.h"
#include "core/vectors/clusters.h"
#include "core/vectors/matrix.h"

#include <cmath>

namespace pupil {
namespace {

/// The unlabelled images that share each row of the features.
QMap<int, QList<int>> unlabelledByRow(const Dataset& dataset, const Features& features) {
    QMap<int, QList<int>> ids;
    for (const Item& item : dataset.items) {
        if (const int row = features.rowOf(item); row >= 0 && item.needsLabel()) {
            ids[row] << item.id;
        }
    }
    return ids;
}

Suggestion suggestionFrom(const std::vector<float>& chances, const QList<QStringList>& names,
                          bool multiLabel) {
    const int best = largestAt(chances);
    Suggestion suggestion{.labels = names[best], .confidence = chances[best]};
    for (int i = 0; multiLabel && i < names.size(); ++i) {
        if (i != best) {
            suggestion.labels += chances[i] >= 0.5F ? names[i] : QStringList();
            suggestion.confidence = std::min(suggestion.confidence, std::max(chances[i], 1 - chances[i]));
        }
    }
    return suggestion;
}

} // namespace

Suggestions suggest(const Dataset& dataset, const Features& features, Job& job) {
    if (features.rows.isEmpty() || dataset.annotationKind() != AnnotationKind::Classes ||
        std::ranges::none_of(dataset.items, &Item::needsLabel)) {
        return {};
    }
    const Examples examples(dataset, features);
    if (examples.classes.size() < 2 || examples.classes.size() > classLimit) {
        return {};
    }
    const Discriminant discriminant(examples, features, job);
    const Calibration calibration(examples, discriminant.heldOutScores());
    const cv::Mat scores = discriminant.scores(features.vectors);
    QList<QStringList> names;
    for (const int label : examples.classes) {
        names << dataset.namesOf({label});
    }
    Suggestions suggestions;
    for (const Item& item : dataset.items) {
        if (const int row = features.rowOf(item); row >= 0 && item.needsLabel()) {
            suggestions[item.id] =
                suggestionFrom(calibration.probabilities(rowOf(scores, row)), names, dataset.multiLabel);
        }
    }
    return suggestions;
}

QList<int> mostInformative(const Dataset& dataset, const Features& features, const Suggestions& suggestions,
                           Job& job) {
    constexpr int count = 24;
    const auto ids = unlabelledByRow(dataset, features);
    std::vector<int> rows(ids.keyBegin(), ids.keyEnd());
    if (!suggestions.isEmpty()) {
        std::vector<float> confidence(features.vectors.rows);
        for (const int row : rows) {
            confidence[row] = suggestions.value(ids[row].first()).confidence;
        }
        std::ranges::stable_sort(rows, {}, [&](int row) { return confidence[row]; });
        rows.resize(std::min<size_t>(rows.size(), std::max<size_t>(size_t{8} * count, rows.size() / 4)));
    }
    // The middle of a cluster of doubtful images speaks for the rest of it.
    QList<int> picked;
    for (const std::vector<int>& cluster : clusters(features.vectors, rows, count, job)) {
        picked << ids[cluster.front()].first();
    }
    return picked;
}

QList<int> byLikeness(const Dataset& dataset, const Features& features, const QList<int>& ids) {
    cv::Mat wanted = cv::Mat::zeros(1, features.vectors.cols, CV_32F);
    bool any = false;
    for (const int id : ids) {
        if (const Item* item = dataset.find(id); item != nullptr && features.rowOf(*item) >= 0) {
            wanted += features.vectors.row(features.rowOf(*item));
            any = true;
        }
    }
    if (!any) {
        throw Error(tr("The assistant has no embeddings of these images yet."), tr("Try again when it has."),
                    Error::Kind::Missing);
    }
    const cv::Mat likeness = dots(features.vectors, wanted);
    std::vector<std::pair<float, int>> ranks;
    for (const Item& item : dataset.items) {
        if (const int row = features.rowOf(item); row >= 0) {
            ranks.emplace_back(-likeness.at<float>(row), item.id);
        }
    }
    std::ranges::sort(ranks);
    QList<int> order;
    std::ranges::transform(ranks, std::back_inserter(order), &std::pair<float, int>::second);
    return order;
}

QList<QList<int>> lookAlikeGroups(const Dataset& dataset, const Features& features, Job& job) {
    const auto ids = unlabelledByRow(dataset, features);
    const int count = std::clamp(static_cast<int>(std::sqrt(ids.size())), 2, 60);
    QList<QList<int>> groups;
    for (const std::vector<int>& cluster :
         clusters(features.vectors, {ids.keyBegin(), ids.keyEnd()}, count, job)) {
        QList<int>& group = groups.emplace_back();
        for (const int row : cluster) {
            group += ids[row];
        }
    }
    return groups;
}

} // namespace pupil
