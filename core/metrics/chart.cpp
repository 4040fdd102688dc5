#include "core/metrics/chart.h"

#include "core/metrics/ranking.h"

namespace pupil {
namespace {

ChartSeries diagonal() {
    return {.points = {{0, 0}, {1, 1}}};
}

ChartSeries seriesOf(const Reliability& reliability, const QString& name, int colour) {
    ChartSeries series{.name = fill(tr("%1 (off by %2)"), name, percentText(reliability.error)),
                       .colour = colour,
                       .look = ChartSeries::Look::Marked};
    for (const Reliability::Band& band : reliability.bands) {
        series.points.emplace_back(band.confidence, band.rightShare);
    }
    return series;
}

} // namespace

QList<QPointF> thinned(const QList<QPointF>& points) {
    QList<QPointF> kept;
    for (qsizetype i = 0, stride = points.size() / 2000 + 1; i < points.size(); ++i) {
        if (i % stride == 0 || i + 1 == points.size()) {
            kept << points[i];
        }
    }
    return kept;
}

RankingCharts rankingCharts(const ClassEvaluation& evaluation, const QList<int>& labels) {
    RankingCharts charts{.roc = {.xTitle = tr("False positive rate"),
                                 .yTitle = tr("True positive rate"),
                                 .series = {diagonal()}},
                         .precisionRecall = {.xTitle = tr("Recall"), .yTitle = tr("Precision")}};
    const auto add = [&](const QString& name, std::optional<int> label, int colour) {
        const Ranking ranking(evaluation, label);
        if (const auto area = ranking.rocArea()) {
            charts.roc.series.append({.name = fill(tr("%1 (AUC %2)"), name, *area),
                                      .points = thinned(ranking.roc()),
                                      .colour = colour});
        }
        if (const auto area = ranking.averagePrecision()) {
            charts.precisionRecall.series.append({.name = fill(tr("%1 (AP %2)"), name, *area),
                                                  .points = thinned(ranking.precisionRecall()),
                                                  .colour = colour});
        }
    };
    add(tr("All classes together"), {}, 0);
    for (int colour = 0; const int label : labels) {
        add(evaluation.classes()[label], label, ++colour);
    }
    return charts;
}

Chart calibrationChart(const Scores& scores) {
    return {.xTitle = tr("Confidence"),
            .yTitle = tr("Share that is right"),
            .series = {diagonal(), seriesOf(scores.reliability, tr("As it is"), 0),
                       seriesOf(scores.tempered, tr("With temperature scaling"), 1)}};
}

} // namespace pupil
