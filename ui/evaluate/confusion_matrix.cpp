#include "ui/evaluate/confusion_matrix.h"

#include "core/base/text.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace pupil::ui {
namespace {

constexpr int smallestCell = 13;
constexpr int largestCell = 110;
constexpr int titleBand = 24;
constexpr int gap = 6;

} // namespace

ConfusionMatrix::ConfusionMatrix() {
    setAccessibleName(tr("Confusion matrix"));
}

void ConfusionMatrix::setEvaluation(const Evaluation& evaluation) {
    m_evaluation = evaluation;
    m_nameWidth = 0;
    for (const QString& name : evaluation.classes()) {
        m_nameWidth = std::max(m_nameWidth, std::min(fontMetrics().horizontalAdvance(name) + 2, 110));
    }
    updateGeometry();
    update();
}

QSize ConfusionMatrix::minimumSizeHint() const {
    const int side = titleBand + m_nameWidth + 2 * gap + classCount() * smallestCell;
    return {side, side};
}

int ConfusionMatrix::cellSide() const {
    const int room = std::min(width(), height()) - titleBand - m_nameWidth - 2 * gap;
    return std::clamp(room / std::max(classCount(), 1), smallestCell, largestCell);
}

QRect ConfusionMatrix::cellRect(int actual, int predicted) const {
    const int side = cellSide();
    const int spare = titleBand + m_nameWidth - classCount() * side;
    return {(width() + spare) / 2 + predicted * side, (height() + spare) / 2 + actual * side, side, side};
}

QPoint ConfusionMatrix::cellAt(QPoint position) const {
    const QPoint offset = position - cellRect(0, 0).topLeft();
    return {std::clamp(offset.x() / cellSide(), 0, classCount() - 1),
            std::clamp(offset.y() / cellSide(), 0, classCount() - 1)};
}

QString ConfusionMatrix::describe(QPoint position) const {
    if (classCount() == 0) {
        return {};
    }
    const QPoint cell = cellAt(position);
    if (!cellRect(cell.y(), cell.x()).contains(position)) {
        return {};
    }
    return fill(tr("%1 of the %2 pictures of %3 were taken for %4."), m_evaluation.count(cell.y(), cell.x()),
                m_evaluation.count(cell.y()), m_evaluation.classes()[cell.y()],
                m_evaluation.classes()[cell.x()]);
}

bool ConfusionMatrix::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = describe(help->pos());
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
    return true;
}

void ConfusionMatrix::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.fillRect(event->rect(), palette().base());
    if (classCount() == 0) {
        return;
    }
    paintNames(painter);
    const QPoint first = cellAt(event->rect().topLeft());
    const QPoint last = cellAt(event->rect().bottomRight());
    for (int actual = first.y(); actual <= last.y(); ++actual) {
        const double rowTotal = m_evaluation.count(actual);
        for (int predicted = first.x(); predicted <= last.x(); ++predicted) {
            const QRect cell = cellRect(actual, predicted).adjusted(0, 0, -1, -1);
            const int count = m_evaluation.count(actual, predicted);
            if (count == 0) {
                painter.fillRect(cell, palette().window());
                continue;
            }
            const double strength = 0.15 + 0.85 * std::sqrt(count / rowTotal);
            painter.fillRect(cell, faded(actual == predicted ? colours::blue : colours::vermilion, strength));
            painter.setPen(strength > 0.7 ? QColor(Qt::white) : palette().color(QPalette::Text));
            if (painter.fontMetrics().horizontalAdvance(toText(count)) <= cell.width()) {
                painter.drawText(cell, Qt::AlignCenter, toText(count));
            }
        }
    }
}

/// Leaves the painter with the font that fits a cell.
void ConfusionMatrix::paintNames(QPainter& painter) const {
    const QRect matrix = cellRect(0, 0) | cellRect(classCount() - 1, classCount() - 1);
    const int side = cellSide();
    const bool upright = side > m_nameWidth + gap;
    const int outer = gap + m_nameWidth + titleBand;
    // In this frame, x runs up the screen from the matrix's top left corner, and y runs right.
    const QTransform turned = QTransform::fromTranslate(matrix.left(), matrix.top()).rotate(-90);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(
        QRect(matrix.left(), matrix.top() - (upright ? 2 * titleBand : outer), matrix.width(), titleBand),
        Qt::AlignCenter, tr("The model's answer"));
    painter.setTransform(turned);
    painter.drawText(QRect(-matrix.height(), -outer, matrix.height(), titleBand), Qt::AlignCenter,
                     tr("True class"));

    QFont small = font();
    small.setPixelSize(std::min(fontInfo().pixelSize(), side - 3));
    painter.setFont(small);
    painter.setPen(palette().color(QPalette::Text));
    constexpr int oneLine = Qt::AlignVCenter | static_cast<int>(Qt::TextSingleLine);
    for (int i = 0; i < classCount(); ++i) {
        const QString name =
            painter.fontMetrics().elidedText(m_evaluation.classes()[i], Qt::ElideMiddle, m_nameWidth);
        if (!upright) {
            painter.setTransform(turned);
            painter.drawText(QRect(gap, i * side, m_nameWidth, side), oneLine, name);
        }
        painter.resetTransform();
        if (upright) {
            painter.drawText(QRect(matrix.left() + i * side, matrix.top() - titleBand, side, titleBand),
                             oneLine | Qt::AlignHCenter, name);
        }
        painter.drawText(QRect(matrix.left() - gap - m_nameWidth, matrix.top() + i * side, m_nameWidth, side),
                         oneLine | Qt::AlignRight, name);
    }
}

} // namespace pupil::ui
