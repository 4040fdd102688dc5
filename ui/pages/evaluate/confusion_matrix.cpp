#include "ui/pages/evaluate/confusion_matrix.h"

#include "core/base/text.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/parts.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace pupil::ui {
namespace {

constexpr int readableCell = 12;
constexpr int largestCell = 110;
constexpr int titleBand = 20;
constexpr int gap = 5;
constexpr int oneLine = Qt::AlignVCenter | static_cast<int>(Qt::TextSingleLine);

QFont fitting(QFont font, int side) {
    font.setPixelSize(std::clamp(side - 2, 1, QFontInfo(font).pixelSize()));
    return font;
}

} // namespace

ConfusionMatrix::ConfusionMatrix() {
    setAccessibleName(tr("Confusion matrix"));
    setFocusPolicy(Qt::StrongFocus);
}

void ConfusionMatrix::setEvaluation(const ClassEvaluation& evaluation) {
    m_evaluation = evaluation;
    m_nameWidth = titleBand; // upright names need a line's height
    for (const QString& name : evaluation.classes()) {
        m_nameWidth = std::max(m_nameWidth, std::min(fontMetrics().horizontalAdvance(name) + 2, 360));
    }
    setShowsAll(m_showsAll);
}

void ConfusionMatrix::setChosen(std::optional<QPoint> cell) {
    m_chosen = cell;
    setAccessibleDescription(cell ? m_evaluation.cellText(cell->y(), cell->x()) : QString());
    update();
}

void ConfusionMatrix::setShowsAll(bool showsAll) {
    m_showsAll = showsAll;
    updateGeometry();
    update();
}

QSize ConfusionMatrix::minimumSizeHint() const {
    const int side =
        titleBand + 2 * gap +
        (m_showsAll ? m_evaluation.classCount() : m_nameWidth + m_evaluation.classCount() * readableCell);
    return {side, side};
}

QSize ConfusionMatrix::pageSize() const {
    const int count = std::max(m_evaluation.classCount(), 1);
    const int side = titleBand + m_nameWidth + 2 * gap +
                     count * std::min(std::clamp(500 / count, 18, largestCell), 6000 / count);
    return {side, side};
}

ConfusionMatrix::Layout ConfusionMatrix::layoutIn(QSize size) const {
    const int count = std::max(m_evaluation.classCount(), 1);
    const auto sideBeside = [&](int band) {
        return std::clamp((std::min(size.width(), size.height()) - band - gap) / count, 1, largestCell);
    };
    const int band = titleBand + gap + (sideBeside(titleBand + gap + m_nameWidth) >= 8 ? m_nameWidth : 0);
    const int spare = band - count * sideBeside(band);
    return {.corner = QPoint(size.width() + spare, size.height() + spare) / 2,
            .side = sideBeside(band),
            .band = band};
}

QRect ConfusionMatrix::cellRect(int actual, int predicted) const {
    return layoutIn(size()).cell(actual, predicted);
}

QPoint ConfusionMatrix::pinnedCorner(const Layout& layout, const QRect& visible) const {
    return {std::max(layout.corner.x(), visible.left() + layout.band),
            std::max(layout.corner.y(), visible.top() + layout.band)};
}

std::optional<QPoint> ConfusionMatrix::cellAt(QPoint position) const {
    const Layout layout = layoutIn(size());
    const int last = m_evaluation.classCount() - 1;
    if (last < 0 ||
        !QRect(pinnedCorner(layout, visibleRegion().boundingRect()), layout.cell(last, last).bottomRight())
             .contains(position)) {
        return {};
    }
    const QPoint offset = position - layout.corner;
    return QPoint(offset.x() / layout.side, offset.y() / layout.side);
}

QString ConfusionMatrix::describe(QPoint position) const {
    const auto cell = cellAt(position);
    return cell ? m_evaluation.cellText(cell->y(), cell->x()) : QString();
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

void ConfusionMatrix::mousePressEvent(QMouseEvent* event) {
    if (const auto cell = cellAt(event->position().toPoint())) {
        Q_EMIT cellChosen(cell->y(), cell->x());
    }
}

void ConfusionMatrix::keyPressEvent(QKeyEvent* event) {
    static const QHash<int, QPoint> steps{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const QPoint cell = m_chosen ? *m_chosen + steps.value(event->key()) : QPoint();
    if (steps.contains(event->key()) &&
        QRect(0, 0, m_evaluation.classCount(), m_evaluation.classCount()).contains(cell)) {
        Q_EMIT cellChosen(cell.y(), cell.x());
    } else {
        QWidget::keyPressEvent(event);
    }
}

void ConfusionMatrix::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    const Layout layout = layoutIn(size());
    paintCells(painter, layout, event->rect());
    if (m_chosen) {
        const int last = m_evaluation.classCount() - 1;
        const QRect cell = layout.cell(m_chosen->y(), m_chosen->x());
        const QColor wash = faded(palette().color(QPalette::Text), 0.06);
        painter.fillRect(layout.cell(m_chosen->y(), 0) | layout.cell(m_chosen->y(), last), wash);
        painter.fillRect(layout.cell(0, m_chosen->x()) | layout.cell(last, m_chosen->x()), wash);
        painter.setPen(QPen(palette().text(), 2));
        painter.drawRect(cell.adjusted(0, 0, -1, -1));
    }
    paintNames(painter, layout, visibleRegion().boundingRect());
}

void ConfusionMatrix::paintPage(QPaintDevice& device) const {
    QPainter painter(&device);
    const QRect page({}, pageSize());
    paintCells(painter, layoutIn(page.size()), page);
    paintNames(painter, layoutIn(page.size()), page);
}

void ConfusionMatrix::paintCells(QPainter& painter, const Layout& layout, const QRect& area) const {
    painter.fillRect(area, palette().base());
    const int last = m_evaluation.classCount() - 1;
    if (last < 0) {
        return;
    }
    const QRect all = layout.cell(0, 0) | layout.cell(last, last);
    const int line = layout.side >= 6 ? 1 : 0;
    painter.fillRect(all, palette().window());
    for (int i = 1; i <= last + 1 && line > 0; ++i) {
        painter.fillRect(all.left(), all.top() + i * layout.side - 1, all.width(), 1, palette().base());
        painter.fillRect(all.left() + i * layout.side - 1, all.top(), 1, all.height(), palette().base());
    }
    painter.setFont(fitting(font(), layout.side - 1));
    const QRect shown = (area & all).translated(-layout.corner);
    for (int actual = std::max(0, shown.top() / layout.side); actual <= shown.bottom() / layout.side;
         ++actual) {
        for (int predicted = std::max(0, shown.left() / layout.side);
             predicted <= shown.right() / layout.side; ++predicted) {
            const int count = m_evaluation.count(actual, predicted);
            if (count == 0) {
                continue;
            }
            const QRect cell = layout.cell(actual, predicted).adjusted(0, 0, -line, -line);
            const double strength =
                0.2 + 0.8 * std::sqrt(static_cast<double>(count) / m_evaluation.count(actual));
            const QColor ground = blended(palette().color(QPalette::Window),
                                          actual == predicted ? colours::blue : colours::vermilion, strength);
            painter.fillRect(cell, ground);
            painter.setPen(inkOn(ground));
            if (layout.side >= 10 && painter.fontMetrics().horizontalAdvance(toText(count)) <= layout.side) {
                painter.drawText(cell, Qt::AlignCenter | Qt::TextDontClip, toText(count));
            }
        }
    }
}

void ConfusionMatrix::paintNames(QPainter& painter, const Layout& layout, const QRect& visible) const {
    const int last = m_evaluation.classCount() - 1;
    if (last < 0) {
        return;
    }
    const QRect cells = QRect(pinnedCorner(layout, visible), layout.cell(last, last).bottomRight()) & visible;
    painter.fillRect(QRect(visible.topLeft(), QPoint(cells.left() - 2, visible.bottom())), palette().base());
    painter.fillRect(QRect(visible.topLeft(), QPoint(visible.right(), cells.top() - 2)), palette().base());
    const int side = layout.side;
    const bool upright = side > m_nameWidth + gap;
    const auto write = [&](const QRect& area, int flags, const QString& text, bool turned) {
        painter.save();
        painter.translate(turned ? area.bottomLeft() : area.topLeft());
        painter.rotate(turned ? -90 : 0);
        painter.drawText(QRect({}, turned ? area.size().transposed() : area.size()), oneLine | flags, text);
        painter.restore();
    };
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    write(
        {cells.left(), cells.top() - (upright ? 2 * titleBand + gap : layout.band), cells.width(), titleBand},
        Qt::AlignHCenter, tr("Predicted class"), false);
    write({cells.left() - layout.band, cells.top(), titleBand, cells.height()}, Qt::AlignHCenter,
          tr("True class"), true);

    painter.setFont(fitting(font(), side));
    painter.setPen(palette().color(QPalette::Text));
    for (int i = 0; i <= last && layout.band > titleBand + gap; ++i) {
        const QRect cell = layout.cell(i, i);
        const QString name =
            painter.fontMetrics().elidedText(m_evaluation.classes()[i], Qt::ElideMiddle, m_nameWidth);
        if (cell.center().y() >= cells.top()) {
            write({cells.left() - gap - m_nameWidth, cell.top(), m_nameWidth, side}, Qt::AlignRight, name,
                  false);
        }
        if (const int room = upright ? titleBand : m_nameWidth; cell.center().x() >= cells.left()) {
            write({cell.left(), cells.top() - gap - room, side, room},
                  upright ? Qt::AlignHCenter : Qt::AlignLeft, name, !upright);
        }
    }
}

} // namespace pupil::ui
