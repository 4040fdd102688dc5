#include "core/insight/groups.h"

#include "core/dataset/dealer.h"

namespace pupil {
namespace {

/// Of one answer, in a form whose mean is meaningful: an error is squared.
Metrics summandOf(const Assessment& assessment, int i) {
    if (assessment.hasNumbers()) {
        const double square = std::pow(assessment.regression.error(i), 2);
        return {.loss = square / std::pow(assessment.regression.scale.deviation, 2),
                .score = square,
                .measure = Measure::Rmse};
    }
    return {.loss = assessment.evaluation.loss(i), .score = assessment.evaluation.accuracy(i)};
}

} // namespace

QList<GroupResult> groupResults(const Dataset& dataset, const QList<Assessment>& assessments) {
    const Grouper grouper(dataset.splitRule.groupPattern);
    QMap<QString, GroupResult> byName;
    for (const Assessment& assessment : assessments) {
        for (int i = 0; i < assessment.items.size(); ++i) {
            if (const QString name = grouper.groupOf(dataset.items[assessment.items[i]].path);
                !name.isEmpty()) {
                const Metrics own = summandOf(assessment, i);
                GroupResult& group = byName[name];
                group = {.name = name,
                         .pictures = group.pictures + 1,
                         .metrics = {.loss = group.metrics.loss + own.loss,
                                     .score = group.metrics.score + own.score,
                                     .measure = own.measure}};
            }
        }
    }
    QList<GroupResult> groups = byName.values();
    for (auto& [name, pictures, metrics] : groups) {
        metrics.loss /= pictures;
        metrics.score =
            metrics.measure == Measure::Rmse ? std::sqrt(metrics.score / pictures) : metrics.score / pictures;
    }
    std::ranges::stable_sort(groups, {}, [](const GroupResult& group) {
        return std::pair(group.metrics.merit(), -group.metrics.loss);
    });
    return groups;
}

QString Spread::text() const {
    return fill("%1 ± %2", namedScoreText(mean), scoreText({.score = deviation, .measure = mean.measure}));
}

Spread spreadOf(const QList<GroupResult>& results) {
    const auto count = static_cast<double>(results.size());
    Spread spread{.mean = {.measure = results.first().metrics.measure}};
    for (const GroupResult& result : results) {
        spread.mean.loss += result.metrics.loss / count;
        spread.mean.score += result.metrics.score / count;
    }
    for (const GroupResult& result : results) {
        spread.deviation += std::pow(result.metrics.score - spread.mean.score, 2) / std::max(1.0, count - 1);
    }
    spread.deviation = std::sqrt(spread.deviation);
    return spread;
}

QString groupsText(const QList<GroupResult>& groups) {
    return fill(tr("Over %1 groups: %2 (mean and standard deviation). The worst is \"%3\", with %4."),
                groups.size(), spreadOf(groups).text(), groups.first().name,
                scoreText(groups.first().metrics));
}

QStringList groupTableHeaders(const QString& noun, Measure measure) {
    return {noun, tr("Pictures"), titleOf(measureChoices, measure), tr("Loss")};
}

QStringList groupTableRow(const GroupResult& result) {
    return {result.name, toText(result.pictures), scoreText(result.metrics),
            QString::number(result.metrics.loss, 'f', 3)};
}

} // namespace pupil
