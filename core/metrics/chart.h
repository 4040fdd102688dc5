#pragma once

// Charts as plain values: the window plots them, and a report draws the same ones.

#include "core/metrics/scores.h"

#include <QPointF>

namespace pupil {

struct ChartSeries {
    enum class Look { Line, Marked, Dashed };

    QString name;          ///< With none it is a guide, drawn faintly and left out of legends and tables.
    QList<QPointF> points; ///< From left to right.
    int colour = 0;        ///< For seriesColour().
    Look look = Look::Line;
};

struct Chart {
    QString xTitle;
    QString yTitle;
    QList<ChartSeries> series;
};

/// At most about 2,000 of the points, with the first and the last.
[[nodiscard]] QList<QPointF> thinned(const QList<QPointF>& points);

struct RankingCharts {
    Chart roc;
    Chart precisionRecall;
};

/// A line for all classes together, and one for each of `labels`.
[[nodiscard]] RankingCharts rankingCharts(const ClassEvaluation& evaluation, const QList<int>& labels);
[[nodiscard]] Chart calibrationChart(const Scores& scores);

} // namespace pupil
