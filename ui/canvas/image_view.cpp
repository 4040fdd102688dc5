#include "ui/canvas/image_view.h"

#include "core/imaging/decode.h"
#include "core/imaging/shrink.h"
#include "ui/widgets/images.h"

#include <QKeyEvent>

#include <algorithm>
#include <cmath>

namespace pupil::ui {

ImageView::ImageView() {
    setAccessibleName(tr("Image"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&m_loader, &JobRunner::failed, this, [this](const QString& message) {
        m_message = message;
        update();
    });
}

void ImageView::load(const QString& path, const Exposure& exposure) {
    m_levels.clear();
    m_scale.reset();
    m_offset = {};
    m_message = path.isEmpty() ? QString() : tr("Loading…");
    update();
    if (path.isEmpty()) {
        m_loader.cancel();
        return;
    }
    m_loader.start(
        [path, exposure](Job& job) {
            cv::Mat pixels = asBytes(decodeImage(path, 0, exposure).pixels);
            QList<QImage> levels{toImage(pixels)};
            while (std::max(pixels.cols, pixels.rows) > 256) {
                job.yield();
                pixels = shrink(pixels, pixels.size() / 2);
                levels << toImage(pixels);
            }
            return levels;
        },
        [this](const QList<QImage>& levels) {
            m_levels = levels;
            update();
        });
}

double ImageView::fittingScale() const {
    const QSizeF image = imageSize().expandedTo({1, 1});
    return std::min(width() / image.width(), height() / image.height());
}

double ImageView::scale() const {
    return m_scale.value_or(fittingScale());
}

QRectF ImageView::imageArea() const {
    QRectF area({}, QSizeF(imageSize()) * scale());
    area.moveCenter(QRectF(rect()).center() + m_offset);
    return area;
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (m_levels.isEmpty()) {
        painter.drawText(rect().adjusted(20, 20, -20, -20), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    const double magnification = scale() * devicePixelRatio();
    const QImage& image =
        m_levels[std::clamp<qsizetype>(static_cast<int>(-std::log2(magnification)), 0, m_levels.size() - 1)];
    const QRectF target = imageArea();
    // Only the visible part is drawn: the painter's coordinates cannot span a huge image magnified.
    const QTransform toImage =
        QTransform::fromTranslate(-target.left(), -target.top()) *
        QTransform::fromScale(image.width() / target.width(), image.height() / target.height());
    const QRect visible = toImage.mapRect(target & QRectF(rect())).toAlignedRect() & image.rect();
    painter.setRenderHint(QPainter::SmoothPixmapTransform, magnification < 4);
    painter.drawImage(toImage.inverted().mapRect(QRectF(visible)), image.copy(visible));
}

void ImageView::zoom(double factor, QPointF anchor) {
    const double before = scale();
    m_scale = std::clamp(before * factor, std::min(fittingScale(), 0.25), std::max(fittingScale(), 32.0));
    pan(anchor + (m_offset - anchor) * scale() / before);
}

void ImageView::pan(QPointF offset) {
    const QSizeF slack = (QSizeF(imageSize()) * scale() - size()).expandedTo({0, 0}) / 2;
    m_offset = {std::clamp(offset.x(), -slack.width(), slack.width()),
                std::clamp(offset.y(), -slack.height(), slack.height())};
    update();
}

void ImageView::wheelEvent(QWheelEvent* event) {
    zoom(std::exp2(event->angleDelta().y() / 360.0), event->position() - QRectF(rect()).center());
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoom(1.5);
        break;
    case Qt::Key_Minus:
        zoom(1 / 1.5);
        break;
    case Qt::Key_0:
        m_scale.reset();
        pan({});
        break;
    case Qt::Key_1:
        zoom(1 / (scale() * devicePixelRatio()));
        break;
    default:
        QWidget::keyPressEvent(event);
    }
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    m_lastMouse = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    pan(m_offset + event->position() - std::exchange(m_lastMouse, event->position()));
}

} // namespace pupil::ui
