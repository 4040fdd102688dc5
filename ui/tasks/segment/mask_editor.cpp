#include "ui/tasks/segment/mask_editor.h"

#include "core/annotations/masks.h"
#include "core/annotations/painting.h"
#include "ui/widgets/colours.h"

#include <QKeyEvent>
#include <QPainter>

namespace pupil::ui {
namespace {

constexpr double nearOnScreen = 6;

QPoint pixelUnder(QPointF place) {
    return {qFloor(place.x()), qFloor(place.y())};
}

} // namespace

MaskEditor::MaskEditor() {
    setPanningButtons(Qt::RightButton | Qt::MiddleButton);
    setCursor(Qt::CrossCursor);
    setMouseTracking(true);
}

void MaskEditor::showMasks(const QList<NamedBox>& masks, const Dataset& dataset) {
    if (!std::ranges::equal(masks, m_masks, {}, &NamedBox::mask, &NamedBox::mask)) {
        m_prompt = {}; // its outline was undone
    }
    m_masks = masks;
    m_classes = dataset.classes;
    m_kind = dataset.annotated;
    m_isLocked = false;
    refresh();
}

void MaskEditor::lock() {
    m_isLocked = true;
    m_masks.clear();
    setTool(m_tool);
    setGuess({});
    refresh();
}

void MaskEditor::setTool(Tool tool) {
    m_tool = tool;
    m_isPressed = false;
    m_points.clear();
    m_prompt = {};
    update();
}

void MaskEditor::setGuess(const StrokeGuess& guess) {
    m_guess.clear();
    for (const Box& box : guess.masks) {
        m_guess.append({.area = box.area,
                        .colour = colourOf(m_classes.value(box.label)),
                        .mask = box.mask,
                        .opacity = 0.2});
    }
    // Where it is unsure, white stripes: they differ from any class's colour.
    m_doubts = QImage(guess.doubts.cols, guess.doubts.rows, QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < m_doubts.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(m_doubts.scanLine(y));
        for (int x = 0; x < guess.doubts.cols; ++x) {
            line[x] = guess.doubts(y, x) > 128 && (x + y) % 4 == 0 ? 0xc0c0c0c0 : 0;
        }
    }
    update();
}

QColor MaskEditor::colourOfClass(const QString& name) const {
    const auto info = std::ranges::find(m_classes, name, &ClassInfo::name);
    return info == m_classes.end() ? colours::numbered(static_cast<int>(m_classes.size())) : colourOf(*info);
}

void MaskEditor::refresh() {
    QList<ShownBox> all;
    for (const NamedBox& box : std::as_const(m_masks)) {
        const bool isGround = isBackground(box.name) && 2 * static_cast<double>(areaOf(box.mask)) >
                                                            box.area.width() * box.area.height();
        all.append({.area = box.area,
                    .colour = colourOfClass(box.name),
                    .line = isGround ? Qt::NoPen : Qt::SolidLine,
                    .mask = box.mask,
                    .opacity = isGround ? 0.25 : 0.5});
    }
    m_shown = all;
    update();
}

void MaskEditor::commit(const QList<NamedBox>& masks, const QString& title) {
    m_points.clear();
    if (masks != m_masks) {
        m_masks = masks;
        Q_EMIT edited(title);
    }
    refresh();
}

void MaskEditor::addOutline(const Mask& mask, bool refines) {
    m_beforeOutline = refines ? m_beforeOutline : m_masks;
    const QList<QPointF> underWay = m_points;
    commit(painted(m_beforeOutline, mask, m_class, m_kind), tr("outline an object"));
    m_points = underWay;
}

void MaskEditor::fillRest(const QString& name) {
    if (!isLocked()) {
        m_prompt = {};
        commit(painted(m_masks, unknownIn(m_masks, fullSize()), name, m_kind), tr("fill the rest"));
    }
}

/// Inside an outline that was drawn around an object, it joins that object.
void MaskEditor::fillAt(QPoint pixel) {
    const Mask area = areaAt(m_masks, pixel, fullSize());
    const Run first = area.runs.value(0);
    commit(painted(m_masks, area, m_class, m_kind, QPoint(first.x - 1, first.y)), tr("fill an area"));
}

void MaskEditor::closePolygon() {
    commit(painted(m_masks, maskOfPolygon(m_points, fullSize()), m_class, m_kind), tr("draw a polygon"));
}

void MaskEditor::prompt(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
    const bool refines = modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier) &&
                         (!m_prompt.inside.isEmpty() || !m_prompt.box.isNull());
    const QRectF whole({}, fullSize());
    const QRectF box = QRectF(from, to).normalized() & whole;
    m_points.clear();
    if (QLineF(inWidget(from), inWidget(to)).length() > nearOnScreen && !box.isEmpty()) {
        m_prompt = {.box = box};
        Q_EMIT prompted(m_prompt, false);
    } else if (whole.contains(from)) {
        m_prompt = refines ? m_prompt : OutlinePrompt();
        (refines && modifiers.testFlag(Qt::ControlModifier) ? m_prompt.outside : m_prompt.inside) << from;
        Q_EMIT prompted(m_prompt, refines);
    }
    update();
}

void MaskEditor::mousePressEvent(QMouseEvent* event) {
    ImageView::mousePressEvent(event);
    if (event->button() != Qt::LeftButton || isLocked()) {
        return;
    }
    const QPointF place = inImage(event->position());
    if (m_tool == Tool::Fill) {
        fillAt(pixelUnder(place));
    } else if (m_tool == Tool::Polygon && m_points.size() > 2 &&
               QLineF(inWidget(m_points.first()), event->position()).length() < nearOnScreen) {
        closePolygon();
    } else {
        m_points << place;
        m_isPressed = m_tool != Tool::Polygon;
        update();
    }
}

void MaskEditor::mouseMoveEvent(QMouseEvent* event) {
    ImageView::mouseMoveEvent(event);
    m_pointer = event->position();
    if (m_isPressed) {
        m_points << inImage(m_pointer);
    }
    update();
}

void MaskEditor::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !std::exchange(m_isPressed, false)) {
        return;
    }
    m_points << inImage(event->position());
    if (m_tool == Tool::Click) {
        prompt(m_points.first(), m_points.last(), event->modifiers());
    } else if (const Mask stroke = maskOfStroke(m_points, m_width, fullSize()); m_tool == Tool::Eraser) {
        commit(erased(m_masks, stroke), tr("erase"));
    } else {
        commit(painted(m_masks, stroke, m_class, m_kind, pixelUnder(m_points.first())), tr("paint a stroke"));
    }
}

void MaskEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    m_tool == Tool::Polygon && event->button() == Qt::LeftButton ? closePolygon() : mousePressEvent(event);
}

void MaskEditor::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool hasPolygon = m_tool == Tool::Polygon && !m_points.isEmpty();
    if (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight) {
        Q_EMIT widthStepped(key == Qt::Key_BracketLeft ? -1 : 1);
    } else if (hasPolygon && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        closePolygon();
    } else if (hasPolygon && (key == Qt::Key_Escape || key == Qt::Key_Backspace)) {
        m_points.resize(key == Qt::Key_Escape ? 0 : m_points.size() - 1);
    } else {
        ImageView::keyPressEvent(event);
    }
    update();
}

void MaskEditor::paintEvent(QPaintEvent* event) {
    ImageView::paintEvent(event);
    if (!fullSize().isEmpty()) {
        QPainter painter(this);
        if (hasGuess()) {
            drawBoxes(painter, m_guess, m_doubts.size(), imageArea());
            painter.drawImage(imageArea(), m_doubts);
        }
        drawBoxes(painter, m_shown, fullSize(), imageArea());
        paintTool(painter);
    }
}

void MaskEditor::paintTool(QPainter& painter) const {
    QPolygonF line;
    std::ranges::transform(m_points, std::back_inserter(line),
                           [this](QPointF place) { return inWidget(place); });
    const QColor colour = m_tool == Tool::Eraser ? QColor(Qt::white) : colourOfClass(m_class);
    const double width = m_width * imageArea().width() / fullSize().width();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, 2));
    if (m_tool == Tool::Polygon && !line.isEmpty()) {
        painter.drawEllipse(line.first(), nearOnScreen / 2, nearOnScreen / 2);
        painter.drawPolyline(line << m_pointer);
    } else if (m_tool == Tool::Click && !line.isEmpty()) {
        painter.drawRect(QRectF(line.first(), line.last()));
    } else if (m_tool == Tool::Brush || m_tool == Tool::Eraser) {
        painter.setPen(QPen(faded(colour, 0.6), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(line);
        painter.setPen(underMouse() ? QPen(colour) : QPen(Qt::NoPen));
        painter.drawEllipse(m_pointer, width / 2, width / 2);
    }
    painter.setPen(Qt::black);
    for (const auto& [places, ink] :
         {std::pair(m_prompt.inside, Qt::white), std::pair(m_prompt.outside, Qt::red)}) {
        painter.setBrush(ink);
        std::ranges::for_each(places, [&](QPointF place) { painter.drawEllipse(inWidget(place), 4, 4); });
    }
}

} // namespace pupil::ui
