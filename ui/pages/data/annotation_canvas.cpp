#include "ui/pages/data/annotation_canvas.h"

#include "core/annotations/masks.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace pupil::ui {

AnnotationCanvas::AnnotationCanvas(ImageGrid& grid, DataState& state, std::function<void()> close)
    : m_grid(grid), m_data(state), m_close(std::move(close)),
      m_title(named("annotatedImage", heading({}, 1))), m_status(named("boxStatus", hintLabel())),
      m_class(named("boxClass", new QComboBox)) {
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setFixedHeight(2 * m_status->fontMetrics().lineSpacing() + 2); // the image must not jump
    m_class->setEditable(true);
    m_class->setInsertPolicy(QComboBox::NoInsert);
    m_class->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_class->setMinimumWidth(90);
    m_class->lineEdit()->setPlaceholderText(tr("object"));
    explain(m_class, tr("Class"),
            tr("Of what is drawn next, and of a selected box. Type a name for a new class."));
    connect(m_class, &QComboBox::textActivated, this, &AnnotationCanvas::chooseClass);
    connect(m_class->lineEdit(), &QLineEdit::returnPressed, this,
            [this] { chooseClass(m_class->currentText()); });

    m_settling.setSingleShot(true);
    m_settling.setInterval(20);
    connect(&m_settling, &QTimer::timeout, this, &AnnotationCanvas::followData);
    connect(&state, &DataState::datasetChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&state, &DataState::opened, this, [this] {
        m_runner.cancel();
        m_class->clear();
        m_classNames.clear();
    });
    m_ticker.setInterval(200);
    connect(&m_ticker, &QTimer::timeout, this, &AnnotationCanvas::showStatus);
    const auto tick = [this] { m_ticker.start(); };
    connect(&m_runner, &JobRunner::stateChanged, &m_ticker, tick);
    connect(m_outliner, &ClickOutliner::stateChanged, &m_ticker, tick);
    connect(&m_runner, &JobRunner::failed, this,
            [this](const QString& message) { m_problem = withoutFlags(message); });
}

QPushButton* AnnotationCanvas::quietButton(const char* name, const QString& text, const QString& help) {
    auto* button = named(name, new QPushButton(text));
    button->setFocusPolicy(Qt::TabFocus); // the keys stay with the canvas
    explain(button, {}, help);
    return button;
}

void AnnotationCanvas::setParts(ImageView* view, std::initializer_list<QWidget*> tools,
                                std::initializer_list<QWidget*> buttons) {
    m_view = view;
    QPushButton* previous =
        actionButton(quietButton("previousImage", tr("Previous"), tr("The image before (Page Up).")),
                     [this] { step(-1); });
    QPushButton* next = actionButton(quietButton("nextImage", tr("Next"), tr("The image after (Page Down).")),
                                     [this] { step(1); });
    QPushButton* back = actionButton(
        quietButton("closeCanvas", tr("Back to all"), tr("Shows the grid again (Escape).")), m_close);
    QBoxLayout* above = stretching(1, row({new QLabel(tr("Class")), m_class}));
    QBoxLayout* below = stretching(0, row({m_status}));
    std::ranges::for_each(tools, [above](QWidget* tool) { above->addWidget(tool); });
    std::ranges::for_each(buttons, [below](QWidget* button) { below->addWidget(button); });
    setLayout(stretching(2, column({holder(stretching(0, row({m_title, previous, next, back}))),
                                    holder(above), view, holder(below), canvasBar(*view)})));
    layout()->setContentsMargins(0, 6, 0, 0);
    layout()->setSpacing(4);
    setFocusProxy(view);
}

QString AnnotationCanvas::className() const {
    const QString typed = m_class->currentText().trimmed();
    return typed.isEmpty() ? tr("object") : typed;
}

void AnnotationCanvas::chooseClass(const QString& name) {
    if (!name.trimmed().isEmpty()) {
        m_class->setCurrentText(name);
        takeClass(name);
    }
    QMetaObject::invokeMethod(m_view, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
}

void AnnotationCanvas::setOutlines(bool outlines) {
    m_outlines = outlines;
    const ImageListModel& images = m_grid.images();
    QStringList files;
    if (const Item* own = item(); outlines && own != nullptr) {
        files << dataset().fileOf(*own);
        for (int row = m_row + 1; row < std::min(m_row + 3, images.rowCount()); ++row) {
            files << images.file(row);
        }
    }
    m_outliner->setImages(files, dataset().exposure);
}

void AnnotationCanvas::showEvent(QShowEvent* event) {
    if (!event->spontaneous()) {
        open(m_grid.currentIndex().row());
    }
}

void AnnotationCanvas::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_runner.cancel();
        m_outliner->setImages({}, {});
        m_id = -1;
        m_view->load({}, {});
    }
}

void AnnotationCanvas::open(int row) {
    const ImageListModel& images = m_grid.images();
    if (row < 0 || row >= images.rowCount()) {
        return;
    }
    m_grid.selectRow(row);
    m_row = row;
    m_id = images.item(row).id;
    m_isNew = true;
    m_problem.clear();
    m_title->setText(fill(tr("%1 of %2  ·  %3"), row + 1, images.rowCount(), images.item(row).name()));
    m_view->load(images.file(row), images.dataset().exposure);
    clear();
    m_runner.cancel();
    setOutlines(m_outlines);
    followData();
}

void AnnotationCanvas::step(int by) {
    const ImageListModel& images = m_grid.images();
    int row = 0;
    while (row < images.rowCount() && images.item(row).id != m_id) {
        ++row;
    }
    open(row < images.rowCount() ? row + by : m_row + std::min(0, by));
}

void AnnotationCanvas::followData() {
    if (m_id < 0) {
        return;
    }
    if (m_data.isSaving() || isDrawing()) {
        m_settling.start();
        return;
    }
    const Item* own = item();
    if (own == nullptr || !dataset().hasPlaces()) {
        m_close();
        return;
    }
    QStringList names = dataset().classNames();
    if (dataset().hasMasks() && std::ranges::none_of(names, isBackground)) {
        names << backgroundClass;
    }
    if (names != m_classNames) {
        const QString typed = m_class->currentText();
        m_class->clear();
        m_class->addItems(names);
        m_classNames = names;
        names.removeIf(isBackground);
        m_class->setCurrentText(typed.isEmpty() ? names.value(0) : typed);
    }
    showItem(*own, std::exchange(m_isNew, false));
    showStatus();
}

void AnnotationCanvas::save(Origin origin, const QList<NamedBox>& boxes, const QString& title) {
    m_data.apply(edits::setBoxes(m_id, {.origin = origin, .boxes = boxes}, title));
    m_settling.start();
    showStatus();
}

void AnnotationCanvas::showStatus() {
    QString text = statusText();
    if (const Job* job = m_runner.job(); job != nullptr && job->progress().total > 0) {
        const Progress progress = job->progress();
        text += u' ' + fill(tr("%1: %2%"), progress.stage, 100 * progress.done / progress.total);
    }
    text = m_outliner->statusText().isEmpty() ? text : m_outliner->statusText();
    m_status->setText(m_problem.isEmpty() ? text : m_problem);
    if (!isWorking()) {
        m_ticker.stop();
    }
}

void AnnotationCanvas::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QList<ClassInfo>& classes = dataset().classes;
    const auto keyed = std::ranges::find(classes, event->text().toLower(),
                                         [](const ClassInfo& info) { return info.style.key; });
    if (!m_view->hasFocus()) {
        QWidget::keyPressEvent(event);
    } else if (key == Qt::Key_PageUp || key == Qt::Key_Left) {
        step(-1);
    } else if (key == Qt::Key_PageDown || key == Qt::Key_Right) {
        step(1);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        confirm();
    } else if (key == Qt::Key_Escape) {
        m_close();
    } else if (!event->text().isEmpty() && keyed != classes.end()) {
        chooseClass(keyed->name);
    }
}

} // namespace pupil::ui
