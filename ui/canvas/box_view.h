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

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<ShownBox> m_shown;
};

} // namespace pupil::ui
