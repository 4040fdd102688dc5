#include "core/report/svg.h"

#include "core/base/palette.h"

#include <QJsonArray>

#include <numeric>

namespace pupil {
namespace {

QString px(double value) {
    return QString::number(value, 'f', 1);
}

QString colourText(int number) {
    return QString("#%1").arg(seriesColour(number), 6, 16, u'0');
}

/// From zero to a round number at or above the highest value.
struct Axis {
    Axis(double highest, double start, double end) : from(start), to(end) {
        const double rough = (highest > 0 ? highest : 1) / 5;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        step = power * *std::ranges::lower_bound(roundSteps, rough / power * (1 - 1e-9));
        steps = std::max(1, static_cast<int>(std::ceil(highest / step - 1e-9)));
    }
    [[nodiscard]] double placeOf(double value) const { return std::lerp(from, to, value / (step * steps)); }

    [[nodiscard]] QJsonArray ticks() const {
        QJsonArray all;
        for (int i = 0; i <= steps; ++i) {
            all << QJsonObject{{"at", px(placeOf(i * step))}, {"text", QString::number(i * step)}};
        }
        return all;
    }

    static constexpr std::array roundSteps{1.0, 2.0, 5.0, 10.0};
    double from; ///< With `to`, its ends in the drawing.
    double to;
    double step;
    int steps;
};

} // namespace

QJsonObject layoutOf(const Chart& chart) {
    QPointF highest;
    for (const ChartSeries& series : chart.series) {
        for (const QPointF point : series.points) {
            highest = {std::max(highest.x(), point.x()), std::max(highest.y(), point.y())};
        }
    }
    const Axis x(highest.x(), 60, 440);
    const Axis y(highest.y(), 260, 10);
    QJsonArray lines;
    for (const ChartSeries& series : chart.series) {
        QStringList points;
        for (const QPointF point : series.points) {
            points << px(x.placeOf(point.x())) + u',' + px(y.placeOf(point.y()));
        }
        lines << QJsonObject{{"name", series.name},
                             {"colour", series.name.isEmpty() ? "#bbb" : colourText(series.colour)},
                             {"dashed", series.look == ChartSeries::Look::Dashed},
                             {"marked", series.look == ChartSeries::Look::Marked},
                             {"points", QJsonArray::fromStringList(points)}};
    }
    return {{"x_title", chart.xTitle},
            {"y_title", chart.yTitle},
            {"x_ticks", x.ticks()},
            {"y_ticks", y.ticks()},
            {"lines", lines}};
}

QJsonObject layoutOf(const QStringList& classes, const QList<QList<int>>& confusion) {
    constexpr qsizetype longestName = 24;
    QStringList names;
    QJsonArray cells;
    for (int actual = 0; const QList<int>& row : confusion) {
        const QString& name = classes[actual];
        names << (name.size() > longestName ? name.left(longestName - 1) + u'…' : name);
        const int total = std::reduce(row.begin(), row.end());
        for (int predicted = 0; predicted < row.size(); ++predicted) {
            if (const int count = row[predicted]; count > 0) {
                cells << QJsonObject{
                    {"row", actual},
                    {"column", predicted},
                    {"count", count},
                    {"colour", colourText(actual == predicted ? 0 : 5)},
                    {"opacity", toText(0.15 + 0.5 * std::sqrt(static_cast<double>(count) / total))},
                    {"text", fill(tr("%1 of the %2 of %3 were taken for %4."), count, total, name,
                                  classes[predicted])}};
            }
        }
        ++actual;
    }
    return {{"x_title", tr("The model's answer")},
            {"y_title", tr("True class")},
            {"side", std::clamp<qsizetype>(700 / names.size(), 18, 56)},
            {"margin", 24 + 7 * std::ranges::max(names, {}, &QString::size).size()},
            {"names", QJsonArray::fromStringList(names)},
            {"cells", cells}};
}

} // namespace pupil
