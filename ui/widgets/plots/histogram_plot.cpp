#include "ui/widgets/plots/histogram_plot.h"

#include "ui/widgets/colours.h"

namespace pupil::ui {

HistogramPlot::HistogramPlot()
    : Plot(tr("Pixel value"), tr("Pixels")), m_bars(addBars(tr("Pixels"), colours::blue)),
      m_band(new QCPItemRect(this)) {
    setCursor(Qt::SplitHCursor);
    m_band->setPen(QPen(colours::orange, 2));
    m_band->setBrush(faded(colours::orange, 0.12));
    for (QCPItemPosition* corner : {m_band->topLeft, m_band->bottomRight}) {
        corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
    }
    xAxis->ticker()->setTickCount(4);
    yAxis->setScaleType(QCPAxis::stLogarithmic); // a few bright pixels are often what matters
    yAxis->setVisible(false);
    connect(this, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        const bool isLow = xAxis->pixelToCoord(event->position().x()) < (m_range.low + m_range.high) / 2;
        m_dragged = isLow ? &IntensityRange::low : &IntensityRange::high;
        dragTo(event->position());
    });
    connect(this, &QCustomPlot::mouseMove, this,
            [this](const QMouseEvent* event) { dragTo(event->position()); });
    connect(this, &QCustomPlot::mouseRelease, this, [this] {
        if (std::exchange(m_dragged, nullptr) != nullptr) {
            Q_EMIT rangeDragged(m_range);
        }
    });
}

void HistogramPlot::setHistogram(const Histogram& histogram) {
    m_extent = histogram.extent;
    m_bars->data()->clear();
    for (qsizetype i = 0; i < histogram.counts.size(); ++i) {
        m_bars->addData(std::lerp(m_extent.low, m_extent.high,
                                  static_cast<double>(i) / static_cast<double>(histogram.counts.size())),
                        std::max(0.5, 1.0 * histogram.counts[i]));
    }
    redrawSoon();
}

void HistogramPlot::setRange(IntensityRange range) {
    m_range = range;
    m_band->topLeft->setCoords(range.low, -0.1);
    m_band->bottomRight->setCoords(range.high, 1.1);
    redrawSoon();
}

void HistogramPlot::dragTo(QPointF position) {
    if (m_dragged != nullptr) {
        const double step = std::pow(10, std::floor(std::log10(xAxis->range().size() / 100)));
        IntensityRange range = m_range;
        range.*m_dragged = std::round(xAxis->pixelToCoord(position.x()) / step) * step;
        if (range.low < range.high) {
            setRange(range);
            replot(rpQueuedReplot);
        }
    }
}

void HistogramPlot::fitAxes() {
    bool found = false;
    yAxis->setRange(0.5, std::max(2.0, 2 * m_bars->getValueRange(found).upper));
    if (m_dragged == nullptr) {
        xAxis->setRange(std::min(m_extent.low, m_range.low), std::max(m_extent.high, m_range.high));
        xAxis->scaleRange(1.1);
    }
}

} // namespace pupil::ui
