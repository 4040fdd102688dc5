#pragma once

#include <QTextLayout>

namespace pupil::ui {

/// A name that takes as many lines as it needs, so that none of it is cut.
class WrappedText {
public:
    WrappedText(const QString& text, const QFont& font, double width);

    [[nodiscard]] QSizeF size() const { return m_size; }
    void draw(QPainter& painter, QPointF corner) const { m_layout.draw(&painter, corner); } ///< With its pen.

private:
    QTextLayout m_layout;
    QSizeF m_size{0, 0};
};

} // namespace pupil::ui
