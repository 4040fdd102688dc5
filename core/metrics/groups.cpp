#include "core/metrics/groups.h"

namespace pupil {
namespace {

/// Of one group's answers.
struct Sums {
    int images = 0;
    double loss = 0;
    double score = 0; ///< Of the accuracies, or of the squared errors.
    ClassEvaluation::Tally tally;

    void add(const Assessment& assessment, int i) {
        ++images;
        if (assessment.hasNumbers()) {
            const double square = std::pow(assessment.regression.error(i), 2);
            loss += square / std::pow(assessment.regression.scale.deviation, 2);
            score += square;
            return;
        }
        const ClassEvaluation& evaluation = assessment.evaluation;
        loss += evaluation.loss(i);
        score += evaluation.accuracy(i);
        for (int label = 0; evaluation.isMultiLabel() && label < evaluation.classCount(); ++label) {
            tally.count(evaluation.actual(i).contains(label), evaluation.answer(i).contains(label));
        }
    }

    /// A group seldom has several classes to balance.
    [[nodiscard]] Metrics metricsAs(const Assessment& whole) const {
        const Metrics plain{.loss = loss / images, .score = score / images};
        if (whole.hasNumbers()) {
            return {.loss = plain.loss, .score = std::sqrt(plain.score), .measure = measures::rmse};
        }
        if (whole.measure == measures::f1) {
            return {.loss = plain.loss,
                    .score = tally == ClassEvaluation::Tally() ? 1 : tally.f1(),
                    .measure = measures::f1,
                    .accuracy = plain.score};
        }
        return whole.measure == measures::falseAlarmRate
                   ? Metrics{.loss = plain.loss, .score = 1 - plain.score, .measure = whole.measure}
                   : plain;
    }
};

} // namespace

QList<GroupResult> groupResults(const Dataset& dataset, const Assessment& assessment) {
    QMap<QString, Sums> byName;
    for (int i = 0; i < assessment.items.size(); ++i) {
        if (const QString& name = dataset.items[assessment.items[i]].group; !name.isEmpty()) {
            byName[name].add(assessment, i);
        }
    }
    QList<GroupResult> groups;
    for (const auto& [name, sums] : byName.asKeyValueRange()) {
        groups.append({.name = name, .images = sums.images, .metrics = sums.metricsAs(assessment)});
    }
    return sortedByMerit(groups);
}

QList<GroupResult> sortedByMerit(QList<GroupResult> groups) {
    std::ranges::sort(groups, {}, [](const GroupResult& group) {
        return std::tuple(group.metrics.merit(), -group.metrics.loss, group.name);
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
    return {noun, tr("Images"), tr(measure.title), tr("Loss")};
}

QStringList groupTableRow(const GroupResult& result) {
    return {result.name, toText(result.images), scoreText(result.metrics),
            QString::number(result.metrics.loss, 'f', 3)};
}

} // namespace pupil
