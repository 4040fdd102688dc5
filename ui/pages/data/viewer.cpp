#include "ui/pages/data/viewer.h"

#include "core/imaging/viewing.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/widgets/parts.h"

#include <QCoreApplication>
#include <QKeyEvent>

namespace pupil::ui {
namespace {

class KeyRelay : public QObject {
public:
    KeyRelay(QWidget& canvas, ImageGrid& grid, std::function<void()> close)
        : QObject(&canvas), m_grid(grid), m_close(std::move(close)) {}

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::KeyPress) {
            return false;
        }
        const auto* press = static_cast<QKeyEvent*>(event);
        const int key = press->key();
        if (key == Qt::Key_Left || key == Qt::Key_Right) {
            m_grid.selectRow(m_grid.currentIndex().row() + (key == Qt::Key_Left ? -1 : 1));
        } else if (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter) {
            m_close();
        } else if (press->text().size() == 1 && press->text().front().isLetterOrNumber()) {
            QCoreApplication::sendEvent(&m_grid, event);
        } else {
            return false;
        }
        return true;
    }

private:
    ImageGrid& m_grid;
    std::function<void()> m_close;
};

} // namespace

void shareKeys(QWidget& canvas, ImageGrid& grid, const std::function<void()>& close) {
    canvas.installEventFilter(new KeyRelay(canvas, grid, close));
    canvas.addActions(grid.actions());
}

QWidget* stepButtons(ImageGrid& grid, const QString& closeText, const std::function<void()>& close) {
    const auto stepper = [&grid](const QString& text, int by) {
        return actionButton(new QPushButton(text),
                            [&grid, by] { grid.selectRow(grid.currentIndex().row() + by); });
    };
    QWidget* buttons = holder(row({stepper(tr("Previous"), -1), stepper(tr("Next"), 1),
                                   actionButton(named("closeCanvas", new QPushButton(closeText)), close)}));
    for (QPushButton* button : buttons->findChildren<QPushButton*>()) {
        button->setFocusPolicy(Qt::TabFocus); // the keys stay with the canvas
    }
    return buttons;
}

Viewer::Viewer(ImageGrid& grid)
    : m_grid(grid), m_view(named("canvas", new ImageView)), m_label(named("canvasLabel", heading({}, 1.2))),
      m_caption(hintLabel()), m_axes(holder(row())), m_channel(addAxis("shownChannel", tr("Channel"))),
      m_slice(addAxis("shownSlice", tr("Slice"))), m_time(addAxis("shownTime", tr("Time"))) {
    const auto leave = [this] { Q_EMIT closeWanted(); };
    m_label->setWordWrap(true);
    QVBoxLayout* words = column({m_label, m_caption});
    words->setSpacing(0);
    setLayout(stretching(
        1, column({holder(stretching(0, row({holder(words), stepButtons(grid, tr("Back to all"), leave)}))),
                   m_view, m_axes, canvasBar(*m_view)})));
    layout()->setContentsMargins(0, 6, 0, 0);
    setFocusProxy(m_view);
    shareKeys(*m_view, grid, leave);
    connect(grid.selectionModel(), &QItemSelectionModel::currentChanged, this, &Viewer::follow);
    connect(&grid.images(), &ImageListModel::dataChanged, this, &Viewer::follow);
    connect(&grid.images(), &ImageListModel::modelReset, this, &Viewer::follow);
}

QSlider* Viewer::addAxis(const char* name, const QString& title) {
    auto* slider = named(name, new QSlider(Qt::Horizontal));
    slider->setRange(0, 0);
    slider->setPageStep(1);
    slider->setFocusPolicy(Qt::TabFocus);
    explain(slider, title, tr("Looks through the file. At the far left it is as the model gets it."));
    QLabel* caption = hintLabel();
    caption->setWordWrap(false);
    caption->setFixedWidth(fontMetrics().horizontalAdvance(fill(tr("%1 as used"), title)) + 12);
    caption->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QWidget* axis = holder(row({caption, slider}));
    m_axes->layout()->addWidget(axis);
    const auto refresh = [=] {
        axis->setVisible(slider->maximum() > 0);
        caption->setText(slider->value() == 0 ? fill(tr("%1 as used"), title)
                                              : fill("%1 %2/%3", title, slider->value(), slider->maximum()));
    };
    connect(slider, &QSlider::rangeChanged, this, refresh);
    connect(slider, &QSlider::valueChanged, this, refresh);
    connect(slider, &QSlider::valueChanged, this, &Viewer::follow, Qt::QueuedConnection);
    refresh();
    return slider;
}

void Viewer::showEvent(QShowEvent* /*event*/) {
    follow();
}

void Viewer::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_file.clear();
        m_view->load({}, {});
    }
}

void Viewer::follow() {
    if (!isVisible()) {
        return;
    }
    const ImageListModel& images = m_grid.images();
    const int at = m_grid.currentIndex().row();
    if (at < 0) {
        // A list that has just changed has no current image until the grid has found its place again.
        QMetaObject::invokeMethod(
            this,
            [this] {
                if (!m_grid.currentIndex().isValid()) {
                    Q_EMIT closeWanted();
                }
            },
            Qt::QueuedConnection);
        return;
    }
    const Item& item = images.item(at);
    const auto opinion = images.opinion(at);
    m_label->setText(opinion && !opinion->agrees
                         ? fill(tr("%1, but taken for %2"), images.label(at), opinion->answer)
                         : images.label(at));
    m_caption->setText(fill(tr("%1 of %2  ·  %3  ·  %4 × %5  ·  A class's key labels it"), at + 1,
                            images.rowCount(), item.name(), item.size.width(), item.size.height()));
    for (const auto& [slider, length] : {std::pair(m_channel, item.depth.channels),
                                         {m_slice, item.depth.stack.slices},
                                         {m_time, item.depth.stack.times}}) {
        slider->setMaximum(length > 1 ? length : 0);
    }

    const Exposure exposure = m_channel->value() > 0
                                  ? withOneChannel(images.dataset().exposure, m_channel->value() - 1)
                                  : images.dataset().exposure;
    const QString plane = withSteps(images.file(at), m_slice->value(), m_time->value());
    if (std::exchange(m_file, images.file(at)) != images.file(at)) {
        m_view->load(plane, exposure);
    } else if (plane != m_plane || exposure != m_exposure) {
        m_view->reload(plane, exposure);
    }
    m_plane = plane;
    m_exposure = exposure;
}

Gallery::Gallery(ImageGrid& grid, QWidget* gridPage) : m_grid(grid) {
    addWidget(gridPage);
    connect(&grid, &ImageGrid::activated, this,
            [this](const QModelIndex& index) { openCanvas(index.row()); });
}

void Gallery::openCanvas(int row) {
    QWidget* canvas = m_canvasSource();
    if (canvas == nullptr && m_viewer == nullptr) {
        m_viewer = new Viewer(m_grid);
        connect(m_viewer, &Viewer::closeWanted, this, &Gallery::closeCanvas);
    }
    canvas = canvas != nullptr ? canvas : m_viewer;
    if (indexOf(canvas) < 0) {
        addWidget(canvas);
    }
    setCurrentIndex(0); // a canvas takes up its image when it is shown
    m_grid.selectRow(row);
    setCurrentWidget(canvas);
    currentWidget()->setFocus();
}

void Gallery::closeCanvas() {
    setCurrentIndex(0);
    m_grid.scrollTo(m_grid.currentIndex());
    m_grid.setFocus();
}

} // namespace pupil::ui
