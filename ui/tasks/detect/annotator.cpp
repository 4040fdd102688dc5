#include "ui/tasks/detect/annotator.h"

#include "core/annotations/box_readers.h"
#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

Annotator::Annotator(ImageGrid& grid, ProjectState& project, DataState& state, std::function<void()> close)
    : AnnotationCanvas(grid, state, std::move(close)), m_project(project),
      m_editor(named("boxEditor", new BoxEditor)), m_clicks(named("clickAction", new QComboBox)),
      m_side(named("clickSide", new QSpinBox)),
      m_proposes(named("proposeBoxes", new QCheckBox(tr("Propose")))),
      m_accept(
          quietButton("acceptBoxes", tr("Accept"), tr("Keeps the proposed boxes, and goes on (Enter)."))),
      m_discard(quietButton("discardBoxes", tr("Discard"), tr("Takes the proposed boxes away."))),
      m_empty(quietButton("noObjects", tr("No objects"),
                          tr("Says that there is nothing to find here, and goes on."))) {
    m_editor->setAccessibleDescription(tr("Drag to draw a box. The manual lists the keys."));
    m_clicks->addItems({tr("A click selects"), tr("A click counts"), tr("A click fits a box")});
    explain(m_clicks, tr("What a click does"),
            tr("To count, a click puts a box of a fixed size on an object. To fit one, a model of 156 MB is "
               "downloaded once."));
    explain(m_side, tr("Size of an object"), tr("About how many pixels an object is across."));
    explain(m_proposes, {}, tr("From two annotated images on, a model proposes boxes on the next."));
    m_side->setRange(4, 2000);
    m_side->setValue(qRound(pointSide));
    m_side->setSuffix(tr(" px"));
    m_proposes->setChecked(true);
    m_clicks->setFocusPolicy(Qt::TabFocus);
    m_proposes->setFocusPolicy(Qt::TabFocus);
    setParts(m_editor, {m_clicks, m_side, m_proposes}, {m_accept, m_discard, m_empty});
    followTools();

    actionButton(m_accept, [this] { confirm(); });
    actionButton(m_discard, [this] {
        showProposals({});
        m_isTouched = true;
    });
    actionButton(m_empty, [this] {
        keep(Origin::Hand, {}, tr("mark an image as having no objects"));
        step(1);
    });
    connect(m_editor, &BoxEditor::edited, this,
            [this](const QString& title) { keep(Origin::Hand, m_editor->boxes(), title); });
    connect(m_editor, &BoxEditor::clickedBeside, this, [this](QPointF place) {
        if (Click{m_clicks->currentIndex()} == Click::Outlines) {
            outliner().outline({.inside = {place}},
                               [this](const Mask& mask) { m_editor->addObject(boundsOf(mask)); });
        }
    });
    connect(&classBox(), &QComboBox::currentTextChanged, this, &Annotator::followTools);
    connect(m_side, &QSpinBox::valueChanged, this, &Annotator::followTools);
    connect(m_clicks, &QComboBox::currentIndexChanged, this, [this](int index) {
        followTools();
        setOutlines(Click{index} == Click::Outlines);
    });
    connect(m_proposes, &QCheckBox::toggled, this, [this] {
        showProposals({});
        propose();
    });
    connect(&state, &DataState::opened, this, [this] { m_proposer = std::make_shared<BoxProposer>(); });
    connect(&runner(), &JobRunner::failed, m_proposes, [this] { m_proposes->setChecked(false); });
}

void Annotator::followTools() {
    m_editor->setClass(className());
    const bool counts = Click{m_clicks->currentIndex()} == Click::AddsSquare;
    m_editor->setClickSide(counts ? std::optional<double>(m_side->value()) : std::nullopt);
    m_side->setEnabled(counts);
}

void Annotator::showEvent(QShowEvent* event) {
    if (!event->spontaneous() && dataset().total() > 0) {
        m_side->setValue(qRound(m_project.outline().facts.objects.pixels.typical));
    }
    AnnotationCanvas::showEvent(event);
}

void Annotator::clear() {
    m_isTouched = false;
    m_proposed.clear();
    m_editor->show({}, {});
    m_editor->setLocked(true);
}

void Annotator::showItem(const Item& item, bool isNew) {
    m_proposed = item.isLabelled() ? QList<NamedBox>() : m_proposed;
    m_editor->show(m_proposed + withNames(item.boxes, dataset().classNames()), dataset().classes,
                   !m_proposed.isEmpty());
    if (isNew) {
        m_editor->setLocked(false);
        propose();
    }
}

void Annotator::keep(Origin origin, const QList<NamedBox>& boxes, const QString& title) {
    m_isTouched = true;
    m_proposed.clear();
    save(origin, boxes, title);
}

void Annotator::confirm() {
    if (!m_proposed.isEmpty()) {
        keep(Origin::Suggestion, m_editor->boxes(), tr("accept the proposed boxes"));
    }
    step(1);
}

void Annotator::propose() {
    runner().cancel();
    if (!m_proposes->isChecked() || item() == nullptr || !item()->needsLabel() ||
        !BoxProposer::canLearnFrom(dataset())) {
        return;
    }
    runner().start(
        [this, proposer = m_proposer, all = dataset(), file = dataset().fileOf(*item()),
         settings = m_project.settings()](BackgroundJob& job) {
            // What it knows so far comes at once, and what the latest image adds a few seconds later.
            job.deliver([this, boxes = proposer->propose(file, job)] { showProposals(boxes); });
            proposer->learn(all, settings, job);
            return proposer->propose(file, job);
        },
        [this](const QList<NamedBox>& boxes) { showProposals(boxes); });
}

void Annotator::showProposals(const QList<NamedBox>& boxes) {
    if (!m_isTouched && !m_editor->isDragging() && (boxes.isEmpty() || m_editor->selected() < 0)) {
        const QStringList classes = dataset().classNames();
        m_proposed = boxes;
        m_proposed.removeIf([&](const NamedBox& box) { return !classes.contains(box.name); });
        followData();
    }
}

QString Annotator::statusText() {
    const qsizetype count = m_editor->boxes().size();
    const bool isAnnotated = item() != nullptr && item()->isLabelled();
    m_accept->setVisible(!m_proposed.isEmpty());
    m_discard->setVisible(!m_proposed.isEmpty());
    m_empty->setVisible(count == 0 && !isAnnotated);
    if (!m_proposed.isEmpty()) {
        return fill(tr("Proposed: %1. Accept them, or correct any to keep them all."), count);
    }
    if (count == 0) {
        return isAnnotated ? tr("This image has no objects.")
                           : tr("Not annotated yet. Drag a box around every object.");
    }
    return fill(tr("Objects: %1. Click one to move, resize, relabel or delete it. The right button pans."),
                count);
}

} // namespace pupil::ui
