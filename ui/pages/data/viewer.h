#pragma once

#include "ui/canvas/image_view.h"
#include "ui/pages/data/image_grid.h"

#include <QLabel>
#include <QSlider>
#include <QStackedWidget>

namespace pupil::ui {

/// A grid's current image on the canvas, where it can be labelled as in the grid.
class Viewer : public QWidget {
    Q_OBJECT
public:
    explicit Viewer(ImageGrid& grid); ///< The grid must have its actions.

Q_SIGNALS:
    void closeWanted();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QSlider* addAxis(const char* name, const QString& title);
    void follow();

    ImageGrid& m_grid;
    ImageView* m_view;
    QLabel* m_label;
    QLabel* m_caption;
    QWidget* m_axes;
    // At 0, each is as the project has it.
    QSlider* m_channel;
    QSlider* m_slice;
    QSlider* m_time;
    QString m_file; ///< That is shown, with the next two.
    QString m_plane;
    Exposure m_exposure;
};

/// A grid, which gives way to a Viewer when one of its images is activated.
class Gallery : public QStackedWidget {
    Q_OBJECT
public:
    Gallery(ImageGrid& grid, QWidget* gridPage); ///< The page has the grid in it.

    /// Asked whenever an image is opened. If it gives a canvas, that is shown in place of the Viewer.
    void setCanvasSource(std::function<QWidget*()> source) { m_canvasSource = std::move(source); }
    void openCanvas(int row);
    void closeCanvas();

private:
    ImageGrid& m_grid;
    Viewer* m_viewer = nullptr;
    std::function<QWidget*()> m_canvasSource = [] { return nullptr; };
};

/// Gives the keys that are pressed on a canvas to a grid: those of the classes and of its actions, and the
/// arrows. Escape calls `close`.
void shareKeys(QWidget& canvas, ImageGrid& grid, const std::function<void()>& close);
/// "Previous", "Next" and a button that calls `close`.
[[nodiscard]] QWidget* stepButtons(ImageGrid& grid, const QString& closeText,
                                   const std::function<void()>& close);

} // namespace pupil::ui
