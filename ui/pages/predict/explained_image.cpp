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

void ExplainedImage::setHeat(const QImage& heat, const QRectF& area, bool isOutlined) {
    m_heat = heat;
    m_heatArea = area;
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
    painter.drawImage(m_heatArea, m_heat);
    if (m_isOutlined) {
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
    if (m_tool == Tool::Move) {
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

} // namespace pupil::ui
