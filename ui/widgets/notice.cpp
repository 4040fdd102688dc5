#include "ui/widgets/notice.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace pupil::ui {

Notice::Notice(Tone tone) : m_tone(tone) {
    setTextFormat(Qt::PlainText);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setWordWrap(true);
    setMinimumWidth(40);
    setContentsMargins(14, 7, 8, 7);
    hide();
}

void Notice::say(const QString& text) {
    setText(withoutFlags(text));
    setVisible(!text.isEmpty());
}

void Notice::paintEvent(QPaintEvent* event) {
    constexpr std::array tones{colours::green, colours::orange, colours::vermilion};
    const QColor colour = tones.at(static_cast<size_t>(m_tone));
    QPainter painter(this);
    painter.fillRect(rect(), faded(colour, 0.15));
    painter.fillRect(0, 0, 4, height(), colour);
    painter.end();
    QLabel::paintEvent(event);
}

} // namespace pupil::ui
