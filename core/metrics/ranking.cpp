#include "core/metrics/ranking.h"

#include <algorithm>

namespace pupil {
namespace {

std::optional<double> areaUnder(const QList<QPointF>& points) {
    double area = 0;
    for (qsizetype i = 1; i < points.size(); ++i) {
        area += (points[i].x() - points[i - 1].x()) * (points[i].y() + points[i - 1].y()) / 2;
    }
    return points.isEmpty() ? std::nullopt : std::optional(area);
}

} // namespace

Ranking::Ranking(const ClassEvaluation& evaluation, std::optional<int> label) {
    constexpr qint64 pooledLimit = 4'000'000;
    const int first = label.value_or(0);
    const int end = label ? first + 1 : evaluation.classCount();
    const auto stride = static_cast<int>(qint64{evaluation.total()} * (end - first) / pooledLimit + 1);
    std::vector<std::pair<double, bool>> answers;
    for (int image = 0; image < evaluation.total(); image += stride) {
        for (int i = first; i < end; ++i) {
            answers.emplace_back(evaluation.probability(image, i), evaluation.actual(image).contains(i));
        }
    }
    std::ranges::sort(answers, std::greater());
    for (size_t i = 0; i < answers.size(); ++i) {
        if (i == 0 || answers[i].first != answers[i - 1].first) {
            m_cuts << Cut(m_cuts.last());
        }
        ++(answers[i].second ? m_cuts.last().found : m_cuts.last().falseAlarms);
    }
}

QList<QPointF> Ranking::roc() const {
    QList<QPointF> points;
    if (const Cut all = m_cuts.last(); all.found > 0 && all.falseAlarms > 0) {
        for (const Cut& cut : m_cuts) {
            points.emplace_back(cut.falseAlarms / all.falseAlarms, cut.found / all.found);
        }
    }
    return points;
}

std::optional<double> Ranking::rocArea() const {
    return areaUnder(roc());
}

QList<QPointF> Ranking::precisionRecall() const {
    QList<QPointF> points;
    const double all = m_cuts.last().found;
    for (qsizetype i = 1; i < m_cuts.size(); ++i) {
        if (const auto [found, falseAlarms] = m_cuts[i]; found > m_cuts[i - 1].found) {
            const double precision = found / (found + falseAlarms);
            points << QPointF(m_cuts[i - 1].found / all, precision) << QPointF(found / all, precision);
        }
    }
    return points;
}

std::optional<double> Ranking::averagePrecision() const {
    return areaUnder(precisionRecall());
}

} // namespace pupil
