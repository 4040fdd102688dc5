#include "ui/tasks/segment/mask_canvas.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

MaskCanvas::MaskCanvas(ImageGrid& grid, DataState& state, std::function<void()> close)
    : AnnotationCanvas(grid, state, std::move(close)), m_editor(named("maskEditor", new MaskEditor)),
      m_tool(named("maskTool", new QComboBox)), m_width(named("brushWidth", new QSpinBox)),
      m_predicts(named("predictStrokes", new QCheckBox(tr("Predict")))),
      m_rest(quietButton("restIsBackground", tr("The rest is background"),
                         tr("Paints all that is still unknown as background."))) {
    m_editor->setAccessibleDescription(tr("Drag to paint. The manual lists the keys."));
    m_tool->addItems({tr("Brush"), tr("Eraser"), tr("Polygon"), tr("Fill"), tr("Click to outline")});
    explain(m_tool, tr("Tool"), tr("For outlines by clicks, a model of 156 MB is downloaded once."));
    explain(m_width, tr("Width of the brush"), tr("In the image's pixels. The keys [ and ] change it."));
    explain(m_predicts, {},
            tr("Shows what the strokes so far suggest for the rest, with stripes where that is unsure."));
    m_width->setRange(1, 999);
    m_width->setSuffix(tr(" px"));
    m_predicts->setChecked(true);
    m_tool->setFocusPolicy(Qt::TabFocus);
    m_predicts->setFocusPolicy(Qt::TabFocus);
    setParts(m_editor, {m_tool, m_width, m_predicts}, {m_rest});

    actionButton(m_rest, [this] { m_editor->fillRest(backgroundClass); });
    m_editor->setClass(className());
    connect(&classBox(), &QComboBox::currentTextChanged, this, [this] { m_editor->setClass(className()); });
    connect(m_width, &QSpinBox::valueChanged, m_editor, &MaskEditor::setBrushWidth);
    m_width->setValue(6);
    connect(m_editor, &MaskEditor::widthStepped, m_width,
            [this](int steps) { m_width->stepBy(steps * std::max(1, m_width->value() / 4)); });
    connect(m_tool, &QComboBox::currentIndexChanged, this, [this] {
        m_editor->setTool(tool());
        m_width->setEnabled(tool() == MaskEditor::Tool::Brush || tool() == MaskEditor::Tool::Eraser);
        setOutlines(tool() == MaskEditor::Tool::Click);
        guess();
        showStatus();
    });
    connect(m_predicts, &QCheckBox::toggled, this, &MaskCanvas::guess);
    connect(m_editor, &MaskEditor::edited, this,
            [this](const QString& title) { save(Origin::Hand, m_editor->masks(), title); });
    connect(m_editor, &MaskEditor::prompted, this, [this](const OutlinePrompt& prompt, bool refines) {
        outliner().outline(prompt,
                           [this, refines](const Mask& mask) { m_editor->addOutline(mask, refines); });
    });
    connect(&state, &DataState::opened, this, [this] { m_learner = std::make_shared<StrokeLearner>(); });
}

void MaskCanvas::showItem(const Item& item, bool isNew) {
    m_editor->showMasks(withNames(item.boxes, dataset().classNames()), dataset());
    if (std::exchange(m_guessedFrom, item.boxes) != item.boxes || isNew) {
        guess();
    }
}

/// It rests while clicks need the processor, and where little is left to guess.
void MaskCanvas::guess() {
    runner().cancel();
    const Item* own = item();
    if (!m_predicts->isChecked() || own == nullptr || tool() == MaskEditor::Tool::Click ||
        10 * static_cast<double>(areaOf(unknownIn(own->boxes, own->size))) < areaOf(QRectF({}, own->size))) {
        m_editor->setGuess({});
        return;
    }
    runner().start([learner = m_learner, all = dataset(),
                    id = own->id](Job& job) { return learner->guess(all, id, job); },
                   [this](const StrokeGuess& found) { m_editor->setGuess(found); });
}

QString MaskCanvas::statusText() {
    const QSize size = item() != nullptr ? item()->size : QSize(1, 1);
    const double unknown =
        static_cast<double>(areaOf(unknownIn(m_editor->masks(), size))) / areaOf(QRectF({}, size));
    const bool hasObjects = dataset().annotated == AnnotationKind::Instances;
    m_rest->setVisible(unknown > 0);
    const std::array hints{hasObjects ? tr("A stroke makes an object, or adds to the one that it begins in.")
                                      : tr("Paint a few strokes of each class, the background too."),
                           tr("What is erased is unknown again."),
                           tr("Click the corners, and the first again to close it."),
                           tr("Click inside an outline, or on an area to relabel it."),
                           tr("Click an object or drag a box around it. Shift+click adds a part, and "
                              "Ctrl+click takes one away.")};
    const QString count =
        fill(tr("Objects: %1."), std::ranges::count(m_editor->masks(), false, &NamedBox::isCrowd));
    return (hasObjects ? count + u' ' : QString()) + fill(tr("Unknown: %1."), percentText(unknown)) + u' ' +
           hints.at(m_tool->currentIndex());
}

} // namespace pupil::ui
