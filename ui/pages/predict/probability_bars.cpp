#include "ui/pages/predict/probability_bars.h"

#include "core/base/text.h"

#include <QPainter>

namespace pupil::ui {

ProbabilityBars::ProbabilityBars() {
    setAccessibleName(tr("Probabilities"));
}

void ProbabilityBars::setProbabilities(const QStringList& classes, const QList<double>& probabilities) {
    m_top.clear();
    for (qsizetype i = 0; i < probabilities.size(); ++i) {
        m_top.emplace_back(probabilities[i], classes[i]);
    }
    std::ranges::sort(m_top, std::greater());
    m_top = m_top.mid(0, 4);
    QStringList spoken;
    for (const auto& [probability, name] : std::as_const(m_top)) {
        spoken << name + u' ' + percentText(probability);
    }
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(static_cast<int>(m_top.size()) * rowHeight());
    update();
}

void ProbabilityBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF line(0, 0, width(), fontMetrics().height());
    for (const auto& [probability, name] : std::as_const(m_top)) {
        painter.setPen(palette().color(QPalette::WindowText));
        painter.drawText(line, Qt::TextSingleLine,
                         fontMetrics().elidedText(name, Qt::ElideMiddle, width() - 56));
        painter.drawText(line, Qt::AlignRight, percentText(probability));
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().mid());
        painter.drawRoundedRect(QRectF(0, line.bottom() + 3, width(), 6), 3, 3);
        painter.setBrush(palette().highlight());
        painter.drawRoundedRect(QRectF(0, line.bottom() + 3, width() * probability, 6), 3, 3);
        line.translate(0, rowHeight());
    }
}

} // namespace pupil::ui
