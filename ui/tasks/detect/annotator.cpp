#include "ui/tasks/detect/annotator.h"

#include "core/annotations/box_readers.h"
#include "core/annotations/boxes.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace pupil::ui {
namespace {

QPushButton* quietButton(const char* name, const QString& text, const QString& help) {
    auto* button = named(name, new QPushButton(text));
    button->setFocusPolicy(Qt::TabFocus); // the keys stay with the canvas
    explain(button, {}, help);
    return button;
}

} // namespace

Annotator::Annotator(ImageGrid& grid, ProjectState& project, DataState& state, std::function<void()> close)
    : m_grid(grid), m_project(project), m_data(state), m_close(std::move(close)),
      m_editor(named("boxEditor", new BoxEditor)), m_title(named("annotatedImage", heading({}, 1))),
      m_status(named("boxStatus", hintLabel())), m_class(named("boxClass", new QComboBox)),
      m_clicks(named("oneClick", new QCheckBox(tr("One click an object")))),
      m_side(named("clickSide", new QSpinBox)),
      m_proposes(named("proposeBoxes", new QCheckBox(tr("Propose")))),
      m_accept(
          quietButton("acceptBoxes", tr("Accept"), tr("Keeps the proposed boxes, and goes on (Enter)."))),
      m_discard(quietButton("discardBoxes", tr("Discard"), tr("Takes the proposed boxes away."))),
      m_empty(quietButton("noObjects", tr("No objects"),
                          tr("Says that there is nothing to find here, and goes on."))) {
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setFixedHeight(2 * m_status->fontMetrics().lineSpacing() + 2); // the image must not jump
    m_editor->setAccessibleDescription(tr("Drag to draw a box. The manual lists the keys."));
    QPushButton* previous = quietButton("previousImage", tr("Previous"), tr("The image before (Page Up)."));
    QPushButton* next = quietButton("nextImage", tr("Next"), tr("The image after (Page Down)."));
    QPushButton* back = quietButton("closeCanvas", tr("Back to all"), tr("Shows the grid again (Escape)."));
    setLayout(
        stretching(2, column({holder(stretching(0, row({m_title, previous, next, back}))), makeTools(),
                              m_editor, holder(stretching(0, row({m_status, m_accept, m_discard, m_empty}))),
                              canvasBar(*m_editor)})));
    layout()->setContentsMargins(0, 6, 0, 0);
    layout()->setSpacing(4);
    setFocusProxy(m_editor);

    actionButton(previous, [this] { step(-1); });
    actionButton(next, [this] { step(1); });
    actionButton(back, m_close);
    actionButton(m_accept, [this] { accept(); });
    actionButton(m_discard, [this] {
        showProposals({});
        m_isTouched = true;
    });
    actionButton(m_empty, [this] {
        save(Origin::Hand, {}, tr("mark an image as having no objects"));
        step(1);
    });
    connect(m_editor, &BoxEditor::edited, this,
            [this](const QString& title) { save(Origin::Hand, m_editor->boxes(), title); });
    m_settling.setSingleShot(true);
    m_settling.setInterval(20);
    connect(&m_settling, &QTimer::timeout, this, &Annotator::followData);
    connect(&state, &DataState::datasetChanged, &m_settling, qOverload<>(&QTimer::start));
    connect(&state, &DataState::opened, this, [this] {
        m_runner.cancel();
        m_proposer = std::make_shared<BoxProposer>();
        m_class->clear();
        m_classNames.clear();
    });
    m_ticker.setInterval(200);
    connect(&m_ticker, &QTimer::timeout, this, &Annotator::showStatus);
    connect(&m_runner, &JobRunner::stateChanged, this, [this] {
        m_runner.isRunning() ? m_ticker.start() : m_ticker.stop();
        showStatus();
    });
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        m_proposes->setChecked(false);
        m_problem = withoutFlags(message);
        showStatus();
    });
}

QWidget* Annotator::makeTools() {
    m_class->setEditable(true);
    m_class->setInsertPolicy(QComboBox::NoInsert);
    m_class->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_class->setMinimumWidth(90);
    m_class->lineEdit()->setPlaceholderText(tr("object"));
    explain(m_class, tr("Class"), tr("Of new boxes, and of the selected one. Type a name for a new class."));
    explain(m_clicks, {}, tr("For counting: a click puts a box of a fixed size on an object."));
    explain(m_side, tr("Size of an object"), tr("About how many pixels an object is across."));
    explain(m_proposes, {}, tr("From two annotated images on, a model proposes boxes on the next."));
    m_side->setRange(4, 2000);
    m_side->setValue(qRound(pointSide));
    m_side->setSuffix(tr(" px"));
    m_side->setEnabled(false);
    m_proposes->setChecked(true);
    for (QCheckBox* box : {m_clicks, m_proposes}) {
        box->setFocusPolicy(Qt::TabFocus);
    }
    const auto followTools = [this] {
        const QString typed = m_class->currentText().trimmed();
        m_editor->setClass(typed.isEmpty() ? tr("object") : typed);
        m_editor->setClickSide(m_clicks->isChecked() ? std::optional<double>(m_side->value()) : std::nullopt);
        m_side->setEnabled(m_clicks->isChecked());
    };
    followTools();
    connect(m_class, &QComboBox::currentTextChanged, this, followTools);
    connect(m_clicks, &QCheckBox::toggled, this, followTools);
    connect(m_side, &QSpinBox::valueChanged, this, followTools);
    connect(m_class, &QComboBox::textActivated, this, &Annotator::chooseClass);
    connect(m_class->lineEdit(), &QLineEdit::returnPressed, this,
            [this] { chooseClass(m_class->currentText()); });
    connect(m_proposes, &QCheckBox::toggled, this, [this] {
        m_problem.clear();
        showProposals({});
        propose();
    });
    return holder(stretching(1, row({new QLabel(tr("Class")), m_class, m_clicks, m_side, m_proposes})));
}

void Annotator::chooseClass(const QString& name) {
    if (!name.trimmed().isEmpty()) {
        m_class->setCurrentText(name);
        m_editor->relabelSelection(name);
    }
    QMetaObject::invokeMethod(m_editor, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
}

void Annotator::showEvent(QShowEvent* event) {
    if (!event->spontaneous()) {
        m_side->setValue(m_data.dataset().total() > 0
                             ? qRound(m_project.outline().facts.objects.pixels.typical)
                             : m_side->value());
        open(m_grid.currentIndex().row());
    }
}

void Annotator::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        m_runner.cancel();
        m_id = -1;
        m_editor->load({}, {});
    }
}

void Annotator::open(int row) {
    const ImageListModel& images = m_grid.images();
    if (row < 0 || row >= images.rowCount()) {
        return;
    }
    m_grid.selectRow(row);
    m_row = row;
    m_id = images.item(row).id;
    m_isTouched = false;
    m_proposed.clear();
    m_title->setText(fill(tr("%1 of %2  ·  %3"), row + 1, images.rowCount(), images.item(row).name()));
    m_editor->load(images.file(row), images.dataset().exposure);
    m_editor->show({}, {});
    m_editor->setLocked(true);
    m_runner.cancel();
    followData();
}

void Annotator::step(int by) {
    const ImageListModel& images = m_grid.images();
    int row = 0;
    while (row < images.rowCount() && images.item(row).id != m_id) {
        ++row;
    }
    open(row < images.rowCount() ? row + by : m_row + std::min(0, by));
}

void Annotator::followData() {
    if (m_id < 0) {
        return;
    }
    if (m_data.isSaving() || m_editor->isDragging()) {
        m_settling.start();
        return;
    }
    const Dataset& dataset = m_data.dataset();
    if (item() == nullptr || !dataset.hasBoxes) {
        m_close();
        return;
    }
    if (const QStringList names = dataset.classNames(); names != m_classNames) {
        const QString typed = m_class->currentText();
        m_class->clear();
        m_class->addItems(names);
        m_classNames = names;
        m_class->setCurrentText(typed.isEmpty() ? names.value(0) : typed);
    }
    m_proposed = item()->isLabelled() ? QList<NamedBox>() : m_proposed;
    m_editor->show(m_proposed + withNames(item()->boxes, dataset.classNames()), dataset.classes,
                   !m_proposed.isEmpty());
    if (m_editor->isLocked()) { // it has just been opened, and what came before is saved
        m_editor->setLocked(false);
        propose();
    }
    showStatus();
}

void Annotator::save(Origin origin, const QList<NamedBox>& boxes, const QString& title) {
    m_isTouched = true;
    m_proposed.clear();
    m_data.apply(edits::setBoxes(m_id, {.origin = origin, .boxes = boxes}, title));
    m_settling.start();
    showStatus();
}

void Annotator::accept() {
    if (!m_proposed.isEmpty()) {
        save(Origin::Suggestion, m_editor->boxes(), tr("accept the proposed boxes"));
    }
    step(1);
}

void Annotator::propose() {
    m_runner.cancel();
    if (!m_proposes->isChecked() || item() == nullptr || !item()->needsLabel() ||
        !BoxProposer::canLearnFrom(m_data.dataset())) {
        return;
    }
    m_runner.start(
        [this, proposer = m_proposer, dataset = m_data.dataset(), file = m_data.dataset().fileOf(*item()),
         settings = m_project.settings()](BackgroundJob& job) {
            // What it knows so far comes at once, and what the latest image adds a few seconds later.
            job.deliver([this, boxes = proposer->propose(file, job)] { showProposals(boxes); });
            proposer->learn(dataset, settings, job);
            return proposer->propose(file, job);
        },
        [this](const QList<NamedBox>& boxes) { showProposals(boxes); });
}

void Annotator::showProposals(const QList<NamedBox>& boxes) {
    if (!m_isTouched && !m_editor->isDragging() && (boxes.isEmpty() || m_editor->selected() < 0)) {
        const QStringList classes = m_data.dataset().classNames();
        m_proposed = boxes;
        m_proposed.removeIf([&](const NamedBox& box) { return !classes.contains(box.name); });
        followData();
    }
}

void Annotator::showStatus() {
    const qsizetype count = m_editor->boxes().size();
    const bool isAnnotated = item() != nullptr && item()->isLabelled();
    QString text = fill(
        tr("Objects: %1. Click one to move, resize, relabel or delete it. The right button pans."), count);
    if (!m_proposed.isEmpty()) {
        text = fill(tr("Proposed: %1. Accept them, or correct any to keep them all."), count);
    } else if (count == 0) {
        text = isAnnotated ? tr("This image has no objects.")
                           : tr("Not annotated yet. Drag a box around every object.");
    }
    if (const Job* job = m_runner.job(); job != nullptr && job->progress().total > 0) {
        const Progress progress = job->progress();
        text += u' ' + fill(tr("%1: %2%"), progress.stage, 100 * progress.done / progress.total);
    }
    m_status->setText(m_problem.isEmpty() ? text : m_problem);
    m_accept->setVisible(!m_proposed.isEmpty());
    m_discard->setVisible(!m_proposed.isEmpty());
    m_empty->setVisible(count == 0 && !isAnnotated);
}

void Annotator::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QList<ClassInfo>& classes = m_data.dataset().classes;
    const auto keyed = std::ranges::find(classes, event->text().toLower(),
                                         [](const ClassInfo& info) { return info.style.key; });
    if (!m_editor->hasFocus()) {
        QWidget::keyPressEvent(event);
    } else if (key == Qt::Key_PageUp || key == Qt::Key_Left) {
        step(-1);
    } else if (key == Qt::Key_PageDown || key == Qt::Key_Right) {
        step(1);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        accept();
    } else if (key == Qt::Key_Escape) {
        m_close();
    } else if (!event->text().isEmpty() && keyed != classes.end()) {
        chooseClass(keyed->name);
    }
}

} // namespace pupil::ui
