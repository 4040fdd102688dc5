#include "ui/tasks/detect/box_editor.h"

#include "core/annotations/boxes.h"
#include "ui/widgets/colours.h"

#include <QKeyEvent>
#include <QPainter>

namespace pupil::ui {
namespace {

constexpr double grip = 5; ///< How near an edge the pointer takes it, and how far it must go to drag.
constexpr Qt::Edges allEdges = Qt::LeftEdge | Qt::TopEdge | Qt::RightEdge | Qt::BottomEdge;

QRectF keptWithin(QRectF area, const QRectF& frame) {
    area.moveLeft(std::max(frame.left(), std::min(area.left(), frame.right() - area.width())));
    area.moveTop(std::max(frame.top(), std::min(area.top(), frame.bottom() - area.height())));
    return area;
}

Qt::CursorShape cursorFor(Qt::Edges edges) {
    const bool isSideways = edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge);
    const bool isUpright = edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge);
    if (edges == allEdges || !edges) {
        return edges ? Qt::SizeAllCursor : Qt::CrossCursor;
    }
    if (isSideways && isUpright) {
        return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor
                                                                           : Qt::SizeBDiagCursor;
    }
    return isSideways ? Qt::SizeHorCursor : Qt::SizeVerCursor;
}

} // namespace

BoxEditor::BoxEditor() {
    setPanningButtons(Qt::RightButton | Qt::MiddleButton);
    setCursor(Qt::CrossCursor);
}

void BoxEditor::show(const QList<NamedBox>& boxes, const QList<ClassInfo>& classes, bool areProposed) {
    m_selected = m_selected < 0 ? -1 : static_cast<int>(boxes.indexOf(m_boxes[m_selected]));
    m_drag.reset();
    m_boxes = boxes;
    m_classes = classes;
    m_areProposed = areProposed;
    refresh();
}

void BoxEditor::refresh() {
    QHash<QString, QColor> hues;
    for (const ClassInfo& info : std::as_const(m_classes)) {
        hues[info.name] = colourOf(info);
    }
    const Qt::PenStyle line = m_areProposed ? Qt::DashLine : Qt::SolidLine;
    QList<ShownBox> all;
    for (const NamedBox& box : std::as_const(m_boxes)) {
        all.append({.area = box.area,
                    .colour = hues.value(box.name, colours::blue),
                    .caption = m_classes.size() > 1 ? box.name : QString(),
                    .line = box.isCrowd ? Qt::DotLine : line});
    }
    setBoxes(all);
}

void BoxEditor::select(int position) {
    m_selected = position;
    update();
}

void BoxEditor::commit(const QString& title) {
    m_areProposed = false;
    refresh();
    Q_EMIT edited(title);
}

void BoxEditor::add(const QRectF& area) {
    m_boxes.append({.name = m_class, .area = area & whole()});
    m_selected = static_cast<int>(m_boxes.size()) - 1;
}

void BoxEditor::relabelSelection(const QString& name) {
    if (m_selected >= 0 && std::exchange(m_boxes[m_selected].name, name) != name) {
        commit(tr("relabel a box"));
    }
}

void BoxEditor::paintEvent(QPaintEvent* event) {
    BoxView::paintEvent(event);
    if (m_selected < 0 || fullSize().isEmpty()) {
        return;
    }
    const ShownBox& box = shown()[m_selected];
    const QRectF area(inWidget(box.area.topLeft()), inWidget(box.area.bottomRight()));
    QPainter painter(this);
    painter.fillRect(area & QRectF(rect()), faded(box.colour, 0.18));
    painter.setPen(Qt::black);
    painter.setBrush(Qt::white);
    for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()}) {
        painter.drawRect(QRectF(corner - QPointF(3, 3), QSizeF(6, 6)));
    }
}

Qt::Edges BoxEditor::edgesAt(QPointF position) const {
    if (m_selected < 0) {
        return {};
    }
    const QRectF area(inWidget(m_boxes[m_selected].area.topLeft()),
                      inWidget(m_boxes[m_selected].area.bottomRight()));
    if (!area.adjusted(-grip, -grip, grip, grip).contains(position)) {
        return {};
    }
    const double inward = std::min({grip, area.width() / 4, area.height() / 4});
    Qt::Edges edges;
    edges.setFlag(Qt::LeftEdge, position.x() < area.left() + inward);
    edges.setFlag(Qt::RightEdge, position.x() > area.right() - inward);
    edges.setFlag(Qt::TopEdge, position.y() < area.top() + inward);
    edges.setFlag(Qt::BottomEdge, position.y() > area.bottom() - inward);
    return edges ? edges : allEdges;
}

/// The smallest, so that one inside another can be had. Counted objects lie close, so only their middles
/// count.
int BoxEditor::boxAt(QPointF place) const {
    int found = -1;
    for (int i = 0; i < m_boxes.size(); ++i) {
        const QRectF& area = m_boxes[i].area;
        const QPointF margin = m_clickSide ? QPointF(area.width(), area.height()) / 4 : QPointF();
        if (QRectF(area.topLeft() + margin, area.bottomRight() - margin).contains(place) &&
            (found < 0 || areaOf(area) < areaOf(m_boxes[found].area))) {
            found = i;
        }
    }
    return found;
}

void BoxEditor::mousePressEvent(QMouseEvent* event) {
    BoxView::mousePressEvent(event);
    if (event->button() == Qt::LeftButton && !fullSize().isEmpty() && !m_isLocked) {
        const Qt::Edges edges = edgesAt(event->position());
        m_drag = {.from = inImage(event->position()),
                  .before = edges ? m_boxes[m_selected].area : QRectF(),
                  .edges = edges};
    }
}

void BoxEditor::follow(Drag& drag, QPointF place) {
    if (!std::exchange(drag.hasMoved, true) && !drag.edges) {
        add({});
    }
    const QPointF offset = place - drag.from;
    QRectF area = drag.edges ? drag.before : QRectF(drag.from, place);
    const auto along = [&](Qt::Edge edge, double length) { return drag.edges.testFlag(edge) ? length : 0; };
    area.adjust(along(Qt::LeftEdge, offset.x()), along(Qt::TopEdge, offset.y()),
                along(Qt::RightEdge, offset.x()), along(Qt::BottomEdge, offset.y()));
    m_boxes[m_selected].area =
        drag.edges == allEdges ? keptWithin(area, whole()) : area.normalized() & whole();
    refresh();
}

void BoxEditor::mouseMoveEvent(QMouseEvent* event) {
    BoxView::mouseMoveEvent(event);
    if (!m_drag) {
        setCursor(cursorFor(fullSize().isEmpty() ? Qt::Edges() : edgesAt(event->position())));
    } else if (m_drag->hasMoved || QLineF(inWidget(m_drag->from), event->position()).length() > grip) {
        follow(*m_drag, inImage(event->position()));
    }
}

void BoxEditor::click(QPointF place) {
    select(boxAt(place));
    if (m_selected >= 0 || !whole().contains(place)) {
        return;
    }
    if (m_clickSide) {
        addObject({place - QPointF(*m_clickSide, *m_clickSide) / 2, QSizeF(*m_clickSide, *m_clickSide)});
    } else {
        Q_EMIT clickedBeside(place);
    }
}

void BoxEditor::addObject(const QRectF& area) {
    const int selected = m_selected; // it may be in the middle of a drag
    add(area);
    m_selected = selected;
    commit(tr("add an object"));
}

void BoxEditor::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !m_drag) {
        return;
    }
    const Drag drag = *m_drag;
    m_drag.reset();
    if (!drag.hasMoved) {
        click(drag.from);
    } else if (const QRectF area = m_boxes[m_selected].area; std::min(area.width(), area.height()) >= 1) {
        const QString change = drag.edges == allEdges ? tr("move a box") : tr("resize a box");
        commit(drag.edges ? change : tr("draw a box"));
    } else if (drag.edges) {
        m_boxes[m_selected].area = drag.before;
        refresh();
    } else {
        m_boxes.removeAt(std::exchange(m_selected, -1));
        refresh();
    }
}

void BoxEditor::nudge(QPointF offset, bool resizes) {
    QRectF& area = m_boxes[m_selected].area;
    const QSizeF size = (area.size() + QSizeF(offset.x(), offset.y())).expandedTo({1, 1});
    area = resizes ? QRectF(area.topLeft(), size) & whole() : keptWithin(area.translated(offset), whole());
    commit(resizes ? tr("resize a box") : tr("move a box"));
}

void BoxEditor::keyPressEvent(QKeyEvent* event) {
    static const QHash<int, QPointF> arrows{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    const bool isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    const auto count = static_cast<int>(m_boxes.size());
    if (m_drag || fullSize().isEmpty() || m_isLocked) {
        event->setAccepted(m_drag.has_value());
    } else if (key == Qt::Key_Space && count > 0) {
        select(isShifted ? (std::max(0, m_selected) + count - 1) % count : (m_selected + 1) % count);
    } else if (key == Qt::Key_Insert || event->text() == u".") {
        const double side = m_clickSide.value_or(QLineF(inImage({}), inImage({60, 0})).length());
        add({inImage(QRectF(rect()).center()) - QPointF(side, side) / 2, QSizeF(side, side)});
        commit(tr("add a box"));
    } else if (m_selected >= 0 && arrows.contains(key)) {
        nudge(arrows[key] * (isShifted ? 10 : 1), event->modifiers().testFlag(Qt::AltModifier));
    } else if (m_selected >= 0 && (key == Qt::Key_Delete || key == Qt::Key_Backspace)) {
        m_boxes.removeAt(std::exchange(m_selected, -1));
        commit(tr("delete a box"));
    } else if (m_selected >= 0 && key == Qt::Key_Escape) {
        select(-1);
    } else {
        BoxView::keyPressEvent(event);
    }
}

} // namespace pupil::ui
