#include "ui/canvas/image_view.h"

#include "core/base/text.h"
#include "core/imaging/channels.h"
#include "core/imaging/decode.h"
#include "core/imaging/shrink.h"
#include "core/imaging/viewing.h"
#include "ui/widgets/images.h"

#include <QKeyEvent>

#include <algorithm>
#include <cmath>

namespace pupil::ui {

namespace {

double whiteOf(const cv::Mat& level) {
    return level.depth() == CV_8U ? 255 : 65535;
}

} // namespace

ImageView::ImageView() {
    setAccessibleName(tr("Image"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(160, 120);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&m_loader, &JobRunner::failed, this, [this](const QString& message) {
        m_image = {};
        m_message = message;
        update();
    });
}

void ImageView::load(const QString& path, const Exposure& exposure) {
    m_image = {};
    m_message = path.isEmpty() ? QString() : tr("Loading…");
    fit();
    reload(path, exposure);
}

void ImageView::reload(const QString& path, const Exposure& exposure) {
    m_path = path;
    m_exposure = exposure;
    m_valueReader.cancel();
    m_values.clear();
    m_hasAskedForValues = false;
    if (path.isEmpty()) {
        m_loader.cancel();
        return;
    }
    m_loader.start(
        [path, exposure](Job& job) {
            const Image image = decodeImage(path, 0, exposure);
            cv::Mat pixels = compositeOf(image.pixels);
            if (pixels.depth() != CV_8U) {
                pixels.convertTo(pixels, CV_16U, 257); // so that more contrast shows more detail
            }
            Pyramid pyramid{.levels = {pixels},
                            .fullSize = image.fullSize,
                            .isAsStored =
                                !image.depth.isDeep() && !exposure.range && exposure.channels.isEmpty()};
            while (std::max(pixels.cols, pixels.rows) > 256) {
                job.yield();
                pixels = shrink(pixels, pixels.size() / 2);
                pyramid.levels.push_back(pixels);
            }
            return pyramid;
        },
        [this](const Pyramid& image) {
            m_image = image;
            update();
            readPixel();
        });
}

void ImageView::setContrast(IntensityRange contrast) {
    m_contrast = contrast;
    update();
}

IntensityRange ImageView::fullContrast() const {
    const auto small = std::ranges::find_if(
        m_image.levels, [](const cv::Mat& level) { return level.total() <= size_t{1} << 22; });
    IntensityRange range;
    if (small != m_image.levels.end()) {
        cv::minMaxIdx(small->reshape(1), &range.low, &range.high);
        range = {.low = range.low / whiteOf(*small), .high = range.high / whiteOf(*small)};
    }
    return range.high > range.low ? range : IntensityRange();
}

QSize ImageView::imageSize() const {
    return m_image.levels.empty() ? QSize(0, 0) : QSize(m_image.levels[0].cols, m_image.levels[0].rows);
}

void ImageView::fit() {
    m_scale.reset();
    pan({});
}

void ImageView::showActualPixels() {
    zoom(1 / (scale() * devicePixelRatio()));
}

void ImageView::readPixel() {
    const QRectF area = imageArea();
    const QPointF share((m_lastMouse.x() - area.left()) / area.width(),
                        (m_lastMouse.y() - area.top()) / area.height());
    if (m_image.levels.empty() || !area.contains(m_lastMouse) || m_lastMouse.x() < 0 ||
        m_loader.isRunning()) {
        Q_EMIT pointedAt({});
        return;
    }
    const auto placeIn = [share](cv::Size size) {
        return cv::Point(std::min(size.width - 1, static_cast<int>(share.x() * size.width)),
                         std::min(size.height - 1, static_cast<int>(share.y() * size.height)));
    };
    QStringList values;
    if (m_image.isAsStored) {
        const auto colour = m_image.levels[0].at<cv::Vec3b>(placeIn(m_image.levels[0].size()));
        values = {toText(int{colour[0]}), toText(int{colour[1]}), toText(int{colour[2]})};
    } else if (!std::exchange(m_hasAskedForValues, true)) {
        m_valueReader.start(
            [path = m_path, exposure = m_exposure](Job& /*job*/) { return ownValues(path, exposure); },
            [this](const std::vector<cv::Mat>& planes) {
                m_values = planes;
                readPixel();
            });
    }
    for (const cv::Mat& plane : m_values) {
        values << QString::number(plane.at<float>(placeIn(plane.size())), 'g', 7);
    }
    const cv::Point place = placeIn({m_image.fullSize.width(), m_image.fullSize.height()});
    Q_EMIT pointedAt(fill("%1, %2: %3", place.x, place.y, values.join(u' ')));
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

QPointF ImageView::inWidget(QPointF place) const {
    return imageArea().topLeft() + place * imageArea().width() / fullSize().width();
}

QPointF ImageView::inImage(QPointF position) const {
    return (position - imageArea().topLeft()) * fullSize().width() / imageArea().width();
}

void ImageView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (m_image.levels.empty()) {
        painter.drawText(rect().adjusted(20, 20, -20, -20), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    const double magnification = scale() * devicePixelRatio();
    const cv::Mat& image = m_image.levels[std::clamp<qsizetype>(static_cast<int>(-std::log2(magnification)),
                                                                0, std::ssize(m_image.levels) - 1)];
    const QRectF target = imageArea();
    // Only the visible part is drawn: the painter's coordinates cannot span a huge image magnified.
    const QTransform toLevel =
        QTransform::fromTranslate(-target.left(), -target.top()) *
        QTransform::fromScale(image.cols / target.width(), image.rows / target.height());
    const QRect visible =
        toLevel.mapRect(target & QRectF(rect())).toAlignedRect() & QRect(0, 0, image.cols, image.rows);
    if (visible.isEmpty()) {
        return;
    }
    const double gain = 255 / (m_contrast.high - m_contrast.low);
    cv::Mat bytes;
    image({visible.x(), visible.y(), visible.width(), visible.height()})
        .convertTo(bytes, CV_8U, gain / whiteOf(image), -gain * m_contrast.low);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, magnification < 4);
    painter.drawImage(toLevel.inverted().mapRect(QRectF(visible)), toImage(bytes));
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
    case Qt::Key_Slash:
        fit();
        break;
    case Qt::Key_Asterisk:
        showActualPixels();
        break;
    default:
        QWidget::keyPressEvent(event);
    }
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    m_lastMouse = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF from = std::exchange(m_lastMouse, event->position());
    if (event->buttons().testAnyFlags(m_panningButtons)) {
        pan(m_offset + event->position() - from);
    }
    readPixel();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    m_lastMouse = {-1, -1};
    readPixel();
}

} // namespace pupil::ui
