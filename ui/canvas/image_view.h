#pragma once

#include "core/imaging/decode.h"
#include "core/jobs/job_runner.h"

#include <QWidget>

namespace pupil::ui {

/// One image at full resolution. The wheel, + and - zoom, / fits, * shows actual pixels, and dragging pans.
/// It leaves digits and letters to the classes.
class ImageView : public QWidget {
    Q_OBJECT
public:
    ImageView();

    void load(const QString& path,
              const Exposure& exposure); ///< In the background. An empty path clears the view.
    void reload(const QString& path,
                const Exposure& exposure); ///< Another plane of the same, so the view stays where it is.
    void setContrast(
        IntensityRange contrast); ///< The shares of the usual range that are shown as black and white.
    void fit();
    void showActualPixels();

    [[nodiscard]] QSize imageSize() const;
    [[nodiscard]] QSize fullSize() const {
        return m_image.fullSize;
    } ///< In the file. Empty until it is loaded.
    [[nodiscard]] double scale() const;
    [[nodiscard]] IntensityRange fullContrast() const; ///< From this image's darkest to its brightest.

    // Between the widget and the pixels of the upright original.
    [[nodiscard]] QPointF inWidget(QPointF place) const;
    [[nodiscard]] QPointF inImage(QPointF position) const;

Q_SIGNALS:
    void pointedAt(const QString& pixel); ///< Its place and its values, or nothing.

protected:
    [[nodiscard]] QRectF imageArea() const; ///< In the widget.
    /// The buttons that pan, where the left one has other work.
    void setPanningButtons(Qt::MouseButtons buttons) { m_panningButtons = buttons; }

    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Pyramid {
        /// RGB in 8 or 16 bits. Each is half the one before, so that a frame never shrinks by more than two.
        std::vector<cv::Mat> levels;
        QSize fullSize;
        bool isAsStored = true; ///< The first has the file's own values.
    };

    [[nodiscard]] double fittingScale() const;
    void zoom(double factor, QPointF anchor = {});
    void pan(QPointF offset);
    void readPixel();

    QString m_path;
    Exposure m_exposure;
    Pyramid m_image;
    std::vector<cv::Mat> m_values; ///< The file's own, once the pointer has asked for them.
    bool m_hasAskedForValues = false;
    IntensityRange m_contrast;
    QString m_message;
    std::optional<double> m_scale; ///< Unset while the image is fitted.
    QPointF m_offset;              ///< Of the image's centre from the widget's.
    QPointF m_lastMouse{-1, -1};
    Qt::MouseButtons m_panningButtons = Qt::AllButtons;
    JobRunner m_loader{this};
    JobRunner m_valueReader{this};
};

} // namespace pupil::ui
