#include "ui/widgets/plots/plot.h"

#include "core/base/palette.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

Plot::Plot(const QString& xTitle, const QString& yTitle) {
    setAccessibleName(yTitle);
    setFocusPolicy(Qt::NoFocus);
    setMinimumSize(150, 130);
    xAxis->setLabel(xTitle);
    yAxis->setLabel(yTitle);
    legend->setBorderPen(Qt::NoPen);
    applyPalette();
    m_timer.setSingleShot(true);
    m_timer.setInterval(150);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        fitAxes();
        replot();
    });
    auto* save = new SaveButton({.size = [this] { return size().expandedTo({640, 440}); },
                                 .paint =
                                     [this](QPaintDevice& device) {
                                         const QSize page = size().expandedTo({640, 440});
                                         QCPPainter painter(&device);
                                         painter.setMode(QCPPainter::pmVectorized);
                                         fitAxes();
                                         toPainter(&painter, page.width(), page.height());
                                         redrawSoon(); // with the layout for the screen
                                     },
                                 .table = [this] { return table(); }});
    QVBoxLayout* corner = column();
    corner->addWidget(save, 0, Qt::AlignBottom | Qt::AlignRight);
    setLayout(corner);
}

void Plot::setChart(const Chart& chart) {
    clearGraphs();
    double right = 1;
    for (const ChartSeries& series : chart.series) {
        QCPGraph* line = addLine(series.name, QColor::fromRgb(seriesColour(series.colour)),
                                 series.look == ChartSeries::Look::Marked);
        if (series.name.isEmpty()) {
            line->removeFromLegend();
            line->setPen(QPen(palette().color(QPalette::PlaceholderText), 1, Qt::DotLine));
        } else if (series.look == ChartSeries::Look::Dashed) {
            line->setPen(QPen(line->pen().color(), 1.5, Qt::DashLine));
        }
        for (const QPointF point : series.points) {
            line->addData(point.x(), point.y());
            right = std::max(right, point.x());
        }
    }
    legend->setVisible(legend->itemCount() > 1 && legend->itemCount() <= 10);
    xAxis->setRange(-0.02 * right, 1.02 * right);
    redrawSoon();
}

void Plot::placeLegend(Qt::Alignment corner) {
    axisRect()->insetLayout()->setInsetAlignment(0, corner);
}

SaveButton::Table Plot::table() const {
    QList<std::pair<QString, QCPGraphDataContainer>> lines;
    for (int i = 0; i < graphCount(); ++i) {
        if (!graph(i)->name().isEmpty()) {
            lines.emplace_back(graph(i)->name(), *graph(i)->data());
        }
    }
    return [lines, headers = QStringList{tr("Line"), xAxis->label(), yAxis->label()}] {
        QList<QStringList> rows{headers};
        for (const auto& [name, points] : lines) {
            for (auto point = points.constBegin(); point != points.constEnd(); ++point) {
                rows << QStringList{name, QString::number(point->key, 'g', 9),
                                    QString::number(point->value, 'g', 9)};
            }
        }
        return rows;
    };
}

QCPGraph* Plot::addLine(const QString& name, const QColor& colour, bool withMarkers) {
    QCPGraph* line = addGraph();
    line->setName(name);
    line->setPen(QPen(colour, 2));
    if (withMarkers) {
        line->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, colour, 7));
    }
    legend->setVisible(graphCount() > 1);
    return line;
}

QCPGraph* Plot::addBars(const QString& name, const QColor& colour) {
    QCPGraph* bars = addLine(name, colour);
    bars->setLineStyle(QCPGraph::lsStepLeft);
    bars->setPen(QPen(colour, 1));
    bars->setBrush(faded(colour, 0.5));
    return bars;
}

void Bins::show(QCPGraph& bars, const QList<double>& values) const {
    QList<double> edges;
    QList<double> counts(m_count + 2); // none before the first bin, and none after the last
    for (int edge = -1; edge <= m_count; ++edge) {
        edges << m_low + edge * m_step;
    }
    for (const double value : values) {
        ++counts[1 + static_cast<int>(std::clamp((value - m_low) / m_step, 0.0, m_count - 1.0))];
    }
    bars.setData(edges, counts, true);
}

void Plot::clearPoints() {
    for (int i = 0; i < graphCount(); ++i) {
        graph(i)->data()->clear();
    }
    redrawSoon();
}

void Plot::redrawSoon() {
    if (!m_timer.isActive()) {
        m_timer.start();
    }
}

void Plot::fitAxes() {
    double top = 0;
    for (int i = 0; i < graphCount(); ++i) {
        bool found = false;
        top = std::max(top, graph(i)->getValueRange(found).upper);
    }
    yAxis->setRange(0, top > 0 ? top * 1.05 : 1);
}

bool Plot::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        applyPalette();
        redrawSoon();
    } else if (event->type() == QEvent::DevicePixelRatioChange) {
        setBufferDevicePixelRatio(devicePixelRatio());
        redrawSoon();
    }
    return QCustomPlot::event(event);
}

void Plot::applyPalette() {
    const QColor ink = palette().color(QPalette::Text);
    const QColor quiet = palette().color(QPalette::PlaceholderText);
    setBackground(palette().base());
    legend->setBrush(faded(palette().color(QPalette::Base), 0.8));
    legend->setTextColor(ink);
    legend->setFont(font());
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(palette().color(QPalette::Mid));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelColor(quiet);
        axis->setTickLabelFont(font());
        axis->setLabelColor(ink);
        axis->setLabelFont(font());
        axis->grid()->setPen(faded(quiet, 0.18));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
}

} // namespace pupil::ui
