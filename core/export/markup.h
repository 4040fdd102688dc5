#pragma once

#include <QList>
#include <QStringList>

namespace pupil {

/// HTML or SVG. Text becomes markup only by being escaped, so a class's name cannot be taken for a tag.
class Markup {
public:
    using Attributes = QList<std::pair<const char*, QString>>;

    Markup() = default;
    Markup(const QString& text) : m_source(text.toHtmlEscaped()) {}
    Markup(const char* tag, const Markup& content, const Attributes& attributes = {})
        : m_source(QString("<") + tag) {
        for (const auto& [name, value] : attributes) {
            m_source += QString(" ") + name + "=\"" + value.toHtmlEscaped() + u'"';
        }
        const bool isVoid = QStringList{"img", "meta"}.contains(tag);
        m_source += u'>' + content.m_source + (isVoid ? QString() : QString("</") + tag + ">\n");
    }

    Markup& operator+=(const Markup& more) {
        m_source += more.m_source;
        return *this;
    }
    [[nodiscard]] friend Markup operator+(Markup first, const Markup& second) { return first += second; }
    [[nodiscard]] const QString& source() const { return m_source; }

private:
    QString m_source;
};

} // namespace pupil
