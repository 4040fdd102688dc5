#include "ui/widgets/wrapped_text.h"

namespace pupil::ui {

WrappedText::WrappedText(const QString& text, const QFont& font, double width)
    : m_layout(QString(text).replace(u'_', QStringLiteral("_\u200b")),
               font) { // so that a line may end after an underscore
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    m_layout.setTextOption(option);
    m_layout.beginLayout();
    for (QTextLine line = m_layout.createLine(); line.isValid(); line = m_layout.createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, m_size.height()});
        m_size = {std::max(m_size.width(), line.naturalTextWidth()), m_size.height() + line.height()};
    }
    m_layout.endLayout();
}

} // namespace pupil::ui
