#include "ui/canvas/box_view.h"

#include <QPainter>

namespace pupil::ui {

void BoxView::setBoxes(const QList<ShownBox>& boxes) {
    m_shown = boxes;
    update();
}

QPointF BoxView::inWidget(QPointF place) const {
    return imageArea().topLeft() + place * imageArea().width() / fullSize().width();
}

QPointF BoxView::inImage(QPointF position) const {
    return (position - imageArea().topLeft()) * fullSize().width() / imageArea().width();
}

void BoxView::paintEvent(QPaintEvent* event) {
    ImageView::paintEvent(event);
    if (!fullSize().isEmpty()) {
        QPainter painter(this);
        drawBoxes(painter, m_shown, fullSize(), imageArea());
    }
}

} // namespace pupil::ui
