#include "ui/pages/predict/explained_image.h"

#include "ui/widgets/colours.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace pupil::ui {

void ExplainedImage::setTool(Tool tool) {
    m_tool = tool;
    setCursor(tool == Tool::Move ? Qt::OpenHandCursor : Qt::CrossCursor);
}

void ExplainedImage::setHeat(const cv::Mat& levels, const QRectF& area, bool isPart) {
    m_heat = levels.empty() ? QImage() : heatImage(levels);
    m_outlines = levels.empty() ? QList<QList<QPointF>>() : heatOutlines(levels);
    m_heatArea = area;
    m_isPart = isPart;
    update();
}

void ExplainedImage::setHeatLook(double opacity, bool isOutlined) {
    m_opacity = opacity;
    m_isOutlined = isOutlined;
    update();
}

void ExplainedImage::setCrop(const QRectF& crop) {
    m_changes.crop = crop;
    update();
}

void ExplainedImage::clearChanges() {
    m_changes = {};
    update();
    Q_EMIT changed();
}

QTransform ExplainedImage::toWidget() const {
    const QRectF area = imageArea();
    return QTransform::fromTranslate(area.left(), area.top()).scale(area.width(), area.height());
}

void ExplainedImage::paintEvent(QPaintEvent* event) {
    ImageView::paintEvent(event);
    if (imageSize().isEmpty()) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.setTransform(toWidget());
    const QRectF whole = Question().crop;
    for (const QRectF& cover : std::as_const(m_changes.covers)) {
        painter.fillRect(cover, Qt::gray);
    }
    QPainterPath outside;
    outside.addRect(whole);
    outside.addRect(m_changes.crop);
    painter.fillPath(outside, QColor(0, 0, 0, 190));
    painter.setClipRect(m_changes.crop);
    painter.setOpacity(m_opacity);
    painter.drawImage(m_heatArea, m_heat);
    painter.setOpacity(1);
    painter.setRenderHint(QPainter::Antialiasing);
    const QTransform fromHeat = QTransform::fromTranslate(m_heatArea.left(), m_heatArea.top())
                                    .scale(m_heatArea.width(), m_heatArea.height());
    for (QPen pen :
         {QPen(QColor(0, 0, 0, 150), 3), QPen(Qt::white, 1.5)}) { // one of them shows on any ground
        pen.setCosmetic(true);
        painter.setPen(pen);
        for (const QList<QPointF>& line : m_isOutlined ? m_outlines : QList<QList<QPointF>>()) {
            painter.drawPolygon(fromHeat.map(QPolygonF(line)));
        }
    }
    if (m_isPart) {
        painter.resetTransform();
        painter.setPen(QPen(colours::orange, 2));
        painter.drawRect(toWidget().mapRect(m_heatArea));
    }
}

void ExplainedImage::mousePressEvent(QMouseEvent* event) {
    ImageView::mousePressEvent(event);
    m_anchor = event->position();
    m_beforeDrag = m_changes;
}

void ExplainedImage::mouseMoveEvent(QMouseEvent* event) {
    if (m_tool == Tool::Move || event->buttons() == Qt::NoButton) {
        ImageView::mouseMoveEvent(event);
        return;
    }
    const QRectF dragged = QRectF(m_anchor, event->position()).normalized() & imageArea();
    if (std::min(dragged.width(), dragged.height()) >= 4) {
        m_changes = m_beforeDrag;
        (m_tool == Tool::Crop ? m_changes.crop : m_changes.covers.emplace_back()) =
            toWidget().inverted().mapRect(dragged);
        update();
        Q_EMIT changed();
    }
}

QImage heatImage(const cv::Mat& levels) {
    const cv::Mat colours = heatColours(levels, 1);
    return QImage(colours.data, colours.cols, colours.rows, QImage::Format_RGBA8888).copy();
}

} // namespace pupil::ui
