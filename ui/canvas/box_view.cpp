#include "ui/canvas/box_view.h"

#include <QPainter>

namespace pupil::ui {

void BoxView::setBoxes(const QList<ShownBox>& boxes) {
    m_shown = boxes;
    update();
}

void BoxView::paintEvent(QPaintEvent* event) {
    ImageView::paintEvent(event);
    if (!fullSize().isEmpty()) {
        QPainter painter(this);
        drawBoxes(painter, m_shown, fullSize(), imageArea());
    }
}

} // namespace pupil::ui
