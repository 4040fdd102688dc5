#include "ui/plots/plot.h"

#include "ui/widgets/colours.h"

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
