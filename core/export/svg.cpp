#include "core/export/svg.h"

#include "core/base/palette.h"
#include "core/base/text.h"

#include <QRectF>

namespace pupil {
namespace {

QString px(double value) {
    return QString::number(value, 'f', 1);
}

QString colourText(int number) {
    return QString("#%1").arg(seriesColour(number), 6, 16, u'0');
}

Markup label(const QString& text, QPointF at, const char* anchor, bool turned = false) {
    return {"text",
            text,
            {{"text-anchor", anchor},
             {"transform", fill("translate(%1 %2) rotate(%3)", px(at.x()), px(at.y()), turned ? -90 : 0)}}};
}

Markup line(const QList<QPointF>& points, const Markup::Attributes& style) {
    QStringList texts;
    for (const QPointF point : points) {
        texts << px(point.x()) + u',' + px(point.y());
    }
    return {"polyline", {}, Markup::Attributes{{"points", texts.join(u' ')}, {"fill", "none"}} + style};
}

/// From zero to a round number at or above the highest value.
struct Axis {
    explicit Axis(double highest) {
        const double rough = (highest > 0 ? highest : 1) / 5;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        step = power * *std::ranges::lower_bound(roundSteps, rough / power * (1 - 1e-9));
        steps = std::max(1, static_cast<int>(std::ceil(highest / step - 1e-9)));
    }
    [[nodiscard]] double shareOf(double value) const { return value / (step * steps); }

    static constexpr std::array roundSteps{1.0, 2.0, 5.0, 10.0};
    double step;
    int steps;
};

} // namespace

Markup figureOf(const Chart& chart) {
    QPointF highest;
    for (const ChartSeries& series : chart.series) {
        for (const QPointF point : series.points) {
            highest = {std::max(highest.x(), point.x()), std::max(highest.y(), point.y())};
        }
    }
    const Axis x(highest.x());
    const Axis y(highest.y());
    const QRectF area(60, 10, 380, 250);
    const auto place = [&](QPointF point) {
        return area.bottomLeft() +
               QPointF(x.shareOf(point.x()) * area.width(), -y.shareOf(point.y()) * area.height());
    };
    Markup drawing = label(chart.xTitle, {area.center().x(), 296}, "middle") +
                     label(chart.yTitle, {14, area.center().y()}, "middle", true);
    for (int i = 0; i <= x.steps; ++i) {
        const QPointF foot = place({i * x.step, 0});
        drawing += line({foot, {foot.x(), area.top()}}, {{"stroke", "#e4e4e4"}}) +
                   label(QString::number(i * x.step), foot + QPointF(0, 16), "middle");
    }
    for (int i = 0; i <= y.steps; ++i) {
        const QPointF left = place({0, i * y.step});
        drawing += line({left, {area.right(), left.y()}}, {{"stroke", "#e4e4e4"}}) +
                   label(QString::number(i * y.step), left + QPointF(-6, 4), "end");
    }
    Markup legend;
    for (ChartSeries series : chart.series) {
        const QString colour = series.name.isEmpty() ? "#bbb" : colourText(series.colour);
        const bool dashed = series.look == ChartSeries::Look::Dashed;
        std::ranges::transform(series.points, series.points.begin(), place);
        drawing +=
            line(series.points,
                 {{"stroke", colour}, {"stroke-width", "2"}, {"stroke-dasharray", dashed ? "5 3" : "none"}});
        for (const QPointF point :
             series.look == ChartSeries::Look::Marked ? series.points : QList<QPointF>()) {
            drawing += Markup("circle", {},
                              {{"cx", px(point.x())}, {"cy", px(point.y())}, {"r", "3"}, {"fill", colour}});
        }
        if (!series.name.isEmpty()) {
            legend +=
                Markup("div", Markup("span", QString(dashed ? "╍╍" : "━━"), {{"style", "color:" + colour}}) +
                                  series.name);
        }
    }
    return {"figure",
            Markup("svg", drawing,
                   {{"width", "460"}, {"height", "302"}, {"role", "img"}, {"aria-label", chart.yTitle}}) +
                Markup("figcaption", legend)};
}

Markup matrixOf(const Evaluation& evaluation) {
    const QStringList& classes = evaluation.classes();
    const int side = std::clamp(700 / evaluation.classCount(), 18, 56);
    const double margin = 24 + 7.0 * static_cast<double>(std::min<qsizetype>(
                                         24, std::ranges::max(classes, {}, &QString::size).size()));
    const double end = margin + side * evaluation.classCount();
    Markup drawing = label(tr("The model's answer"), {(margin + end) / 2, 12}, "middle") +
                     label(tr("True class"), {12, (margin + end) / 2}, "middle", true);
    for (int actual = 0; actual < classes.size(); ++actual) {
        const double top = margin + actual * side;
        const QString name = classes[actual].size() > 24 ? classes[actual].left(23) + u'…' : classes[actual];
        drawing += label(name, {margin - 5, top + side / 2.0 + 4}, "end") +
                   label(name, {top + side / 2.0 + 4, margin - 5}, "start", true) +
                   line({{margin, top}, {end, top}}, {{"stroke", "#eee"}}) +
                   line({{top, margin}, {top, end}}, {{"stroke", "#eee"}});
        for (int predicted = 0; predicted < classes.size(); ++predicted) {
            if (const int count = evaluation.count(actual, predicted); count > 0) {
                const double left = margin + predicted * side;
                const Markup cell =
                    Markup("title", evaluation.cellText(actual, predicted)) +
                    Markup("rect", {},
                           {{"x", px(left)},
                            {"y", px(top)},
                            {"width", toText(side)},
                            {"height", toText(side)},
                            {"fill", colourText(actual == predicted ? 0 : 5)},
                            {"fill-opacity", toText(0.15 + 0.5 * std::sqrt(static_cast<double>(count) /
                                                                           evaluation.count(actual)))}}) +
                    label(toText(count), {left + side / 2.0, top + side / 2.0 + 4}, "middle");
                drawing += Markup("g", cell);
            }
        }
    }
    return {"div",
            Markup("svg", drawing, {{"width", px(end)}, {"height", px(end)}}),
            {{"style", "overflow:auto"}}};
}

} // namespace pupil
