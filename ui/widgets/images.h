#pragma once

#include "core/imaging/decode.h"

#include <QIcon>
#include <QImage>
#include <QPainter>
#include <QWidget>

#include <opencv2/core/mat.hpp>

namespace pupil::ui {

/// A copy of RGB pixels, in the format that paints fastest.
[[nodiscard]] inline QImage toImage(const cv::Mat& rgb) {
    const cv::Mat pixels = asBytes(rgb);
    return QImage(pixels.data, pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step),
                  QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

/// Draws an image as large as fits, in the middle of `area`.
inline void drawFitted(QPainter& painter, const QRectF& area, const QImage& image) {
    QRectF target({}, QSizeF(image.size()).scaled(area.size(), Qt::KeepAspectRatio));
    target.moveCenter(area.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(target, image);
}

/// Shows an image as large as fits.
class ImageBox : public QWidget {
public:
    void setImage(const QImage& image) {
        m_image = image;
        update();
    }
    [[nodiscard]] const QImage& image() const { return m_image; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        drawFitted(painter, rect(), m_image);
    }

private:
    QImage m_image;
};

/// Draws one of resources/icons in a colour.
inline void drawIcon(QPainter& painter, const QRect& area, const QString& name, const QColor& colour) {
    QPixmap icon =
        QIcon(":/icons/" + name + ".svg").pixmap(area.size(), painter.device()->devicePixelRatio());
    QPainter tint(&icon);
    tint.setCompositionMode(QPainter::CompositionMode_SourceIn);
    tint.fillRect(icon.rect(), colour);
    tint.end();
    painter.drawPixmap(area, icon);
}

} // namespace pupil::ui
