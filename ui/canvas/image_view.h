#pragma once

#include "core/imaging/exposure.h"
#include "core/jobs/job_runner.h"

#include <QImage>
#include <QWidget>

#include <optional>

namespace pupil::ui {

/// One image at full resolution. The wheel, + and - zoom; 0 fits; 1 shows actual pixels; dragging pans.
class ImageView : public QWidget {
    Q_OBJECT
public:
    ImageView();
    /// In the background. An empty path clears the view.
    void load(const QString& path, const Exposure& exposure);
    [[nodiscard]] QSize imageSize() const { return m_levels.value(0).size(); }
    [[nodiscard]] double scale() const;

protected:
    [[nodiscard]] QRectF imageArea() const; ///< In the widget.

    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] double fittingScale() const;
    void zoom(double factor, QPointF anchor = {});
    void pan(QPointF offset);

    QList<QImage> m_levels; ///< Each half the one before, so that a frame never shrinks by more than two.
    QString m_message;
    std::optional<double> m_scale; ///< Unset while the image is fitted.
    QPointF m_offset;              ///< Of the image's centre from the widget's.
    QPointF m_lastMouse;
    JobRunner m_loader;
};

} // namespace pupil::ui
