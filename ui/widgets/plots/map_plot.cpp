#include "ui/widgets/plots/map_plot.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

MapPlot::MapPlot() : Plot({}, {}), m_outline(new QCPCurve(xAxis, yAxis)) {
    setAccessibleName(tr("Map of the embeddings"));
    setCursor(Qt::CrossCursor);
    setInteraction(QCP::iRangeZoom);
    xAxis->setVisible(false);
    yAxis->setVisible(false);
    m_outline->removeFromLegend();
    m_outline->setLayer("overlay"); // which redraws without the dots
    m_outline->setPen(QPen(colours::blue, 1.5, Qt::DashLine));
    m_outline->setBrush(faded(colours::blue, 0.1));
    showAll();
}

void MapPlot::setDots(const QList<Dot>& dots) {
    m_dots = dots;
    clearGraphs();
    QMap<QString, QList<const Dot*>> classes;
    QList<const Dot*> mistakes;
    for (const Dot& dot : dots) {
        classes[dot.label] << &dot;
        if (dot.isMistake) {
            mistakes << &dot;
        }
    }
    const auto scatter = [this](const QString& name, const QList<const Dot*>& members,
                                const QCPScatterStyle& style) {
        QList<QCPGraphData> points;
        for (const Dot* dot : members) {
            points.emplace_back(dot->place.x(), dot->place.y());
        }
        QCPGraph* graph = addLine(name, {});
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle(style);
        graph->data()->set(points);
        return graph;
    };
    const double size = dots.size() > 5000 ? 3 : 6;
    for (const auto& [name, members] : classes.asKeyValueRange()) {
        QCPGraph* graph = scatter(name, members, {QCPScatterStyle::ssDisc, members.first()->colour, size});
        if (classes.size() > 10) {
            graph->removeFromLegend(); // the colours repeat
        }
    }
    scatter(tr("A mistake"), mistakes,
            {QCPScatterStyle::ssCircle, palette().color(QPalette::Text), size + 5});
    legend->setVisible(!dots.isEmpty());
    redrawSoon();
}

QPointF MapPlot::pixelOf(const Dot& dot) const {
    return {xAxis->coordToPixel(dot.place.x()), yAxis->coordToPixel(dot.place.y())};
}

void MapPlot::showAll() {
    xAxis->setRange(-0.02, 1.2); // room for the legend
    yAxis->setRange(-0.02, 1.02);
    m_outline->data()->clear();
    redrawSoon();
}

SaveButton::Table MapPlot::table() const {
    return [dots = m_dots] {
        QList<QStringList> rows{{"path", "label", "mistake", "x", "y"}};
        for (const Dot& dot : dots) {
            rows << QStringList{dot.path, dot.label, dot.isMistake ? "1" : "0",
                                QString::number(dot.place.x()), QString::number(dot.place.y())};
        }
        return rows;
    };
}

const MapPlot::Dot* MapPlot::dotAt(QPointF position) const {
    const auto distance = [&](const Dot& dot) { return QLineF(pixelOf(dot), position).length(); };
    const auto nearest = std::ranges::min_element(m_dots, {}, distance);
    return nearest != m_dots.end() && distance(*nearest) < 8 ? &*nearest : nullptr;
}

bool MapPlot::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return Plot::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Dot* dot = dotAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       dot != nullptr ? plainToolTip(dot->label + u'\n' + dot->path) : QString(), this);
    return true;
}

void MapPlot::mousePressEvent(QMouseEvent* event) {
    m_lastMouse = event->position();
    m_lasso.clear();
    if (event->button() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_lasso << event->position();
    }
}

void MapPlot::mouseMoveEvent(QMouseEvent* event) {
    const QPointF to = event->position();
    const QPointF from = std::exchange(m_lastMouse, to);
    if (!m_lasso.isEmpty()) {
        m_lasso << to;
        drawLasso();
    } else if (event->buttons() != Qt::NoButton) {
        xAxis->moveRange(xAxis->pixelToCoord(from.x()) - xAxis->pixelToCoord(to.x()));
        yAxis->moveRange(yAxis->pixelToCoord(from.y()) - yAxis->pixelToCoord(to.y()));
        replot(rpQueuedReplot);
    }
}

void MapPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (m_lasso.isEmpty()) {
        return;
    }
    drawLasso();
    const QPolygonF lasso = std::exchange(m_lasso, {});
    const QRectF bounds = lasso.boundingRect();
    const Dot* clicked = bounds.width() + bounds.height() < 6 ? dotAt(event->position()) : nullptr;
    QSet<int> ids;
    for (const Dot& dot : std::as_const(m_dots)) {
        if (&dot == clicked ||
            (bounds.contains(pixelOf(dot)) && lasso.containsPoint(pixelOf(dot), Qt::WindingFill))) {
            ids << dot.id;
        }
    }
    Q_EMIT lassoed(ids);
}

void MapPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    showAll();
}

void MapPlot::drawLasso() {
    m_outline->data()->clear();
    for (const QPointF point : m_lasso + QPolygonF{m_lasso.first()}) {
        m_outline->addData(xAxis->pixelToCoord(point.x()), yAxis->pixelToCoord(point.y()));
    }
    m_outline->layer()->replot();
}

} // namespace pupil::ui
