#include "ui/widgets/plots/rate_plot.h"

#include "ui/widgets/colours.h"

namespace pupil::ui {

RatePlot::RatePlot()
    : Plot(tr("Learning rate"), tr("Loss")), m_curve(addLine(tr("Loss"), colours::blue)),
      m_marks{addLine(tr("Valley"), colours::green), addLine(tr("Steepest"), colours::orange),
              addLine(tr("Minimum / 10"), colours::purple)},
      m_chosen(new QCPItemStraightLine(this)) {
    constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssDiamond,
                                QCPScatterStyle::ssSquare};
    for (int i = 0; i < m_marks.size(); ++i) {
        const QColor colour = m_marks[i]->pen().color();
        m_marks[i]->setLineStyle(QCPGraph::lsNone);
        m_marks[i]->setScatterStyle(QCPScatterStyle(shapes.at(i), colour, colour, 12));
    }
    m_curve->removeFromLegend();
    placeLegend(Qt::AlignLeft | Qt::AlignTop);
    m_chosen->setPen(QPen(colours::vermilion, 1, Qt::DashLine));
    const auto ticker = QSharedPointer<QCPAxisTickerLog>::create();
    ticker->setTickCount(9);
    xAxis->setScaleType(QCPAxis::stLogarithmic);
    xAxis->setTicker(ticker);
    xAxis->setNumberFormat("eb");
    xAxis->setNumberPrecision(0);
    xAxis->setRange(RateSweep().first, RateSweep().last);
    setCursor(Qt::CrossCursor);
    connect(this, &QCustomPlot::mousePress, this,
            [this](const QMouseEvent* event) { pick(event->position()); });
}

void RatePlot::addPoint(double rate, double loss) {
    m_isHeldOut = false; // until the search says so
    m_curve->addData(rate, loss);
    redrawSoon();
}

void RatePlot::mark(const RateSearch& search) {
    m_isHeldOut = search.isHeldOut;
    const RateSuggestions& suggestions = search.suggestions;
    const std::array names = search.isHeldOut ? std::array{tr("Middle"), tr("Strong"), tr("Gentle")}
                                              : std::array{tr("Valley"), tr("Steepest"), tr("Minimum / 10")};
    yAxis->setLabel(search.isHeldOut ? tr("Loss on held-out images") : tr("Loss"));
    const std::array rates{suggestions.valley, suggestions.steep, suggestions.minimum};
    for (int i = 0; i < m_marks.size(); ++i) {
        m_marks[i]->setName(names.at(i));
        m_marks[i]->setData({rates.at(i)}, {m_curve->dataMainValue(m_curve->findBegin(rates.at(i), false))});
    }
    redrawSoon();
}

void RatePlot::setChosen(double rate) {
    m_chosen->point1->setCoords(rate, 0);
    m_chosen->point2->setCoords(rate, 1);
    redrawSoon();
}

void RatePlot::fitAxes() {
    bool found = false;
    const QCPRange all = m_curve->getValueRange(found);
    if (found && m_isHeldOut) {
        yAxis->setRange(0,
                        3 * m_curve->dataMainValue(0) + 0.5); // so that noise looks flat beside the take-off
    } else if (found) {
        // The explosion at the end would flatten the descent, which is the part to read.
        const QCPRange firstHalf(m_curve->dataMainKey(0), m_curve->dataMainKey(m_curve->dataCount() / 2));
        const double plateau = m_curve->getValueRange(found, QCP::sdBoth, firstHalf).upper;
        const double depth =
            std::max({plateau - all.lower, std::min(0.6 * plateau + 0.1, all.upper - plateau), 0.01});
        yAxis->setRange(all.lower - 0.1 * depth, plateau + 0.5 * depth);
    }
}

void RatePlot::pick(QPointF position) {
    if (!axisRect()->rect().contains(position.toPoint())) {
        return;
    }
    double rate = xAxis->pixelToCoord(position.x());
    double nearest = 12;
    for (const QCPGraph* mark : std::as_const(m_marks)) {
        if (mark->dataCount() > 0 && QLineF(mark->dataPixelPosition(0), position).length() < nearest) {
            nearest = QLineF(mark->dataPixelPosition(0), position).length();
            rate = mark->dataMainKey(0);
        }
    }
    Q_EMIT ratePicked(rate);
}

} // namespace pupil::ui
