#pragma once

#include "ui/canvas/box_painter.h"
#include "ui/canvas/image_view.h"

namespace pupil::ui {

/// An image with boxes on it.
class BoxView : public ImageView {
    Q_OBJECT
public:
    void setBoxes(const QList<ShownBox>& boxes);
    [[nodiscard]] const QList<ShownBox>& shown() const { return m_shown; }

    // Between the widget and the pixels of the upright original.
    [[nodiscard]] QPointF inWidget(QPointF place) const;
    [[nodiscard]] QPointF inImage(QPointF position) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<ShownBox> m_shown;
};

} // namespace pupil::ui
