#include "ui/canvas/box_painter.h"

#include "ui/widgets/colours.h"

#include <QPainter>

namespace pupil::ui {

void drawBoxes(QPainter& painter, const QList<ShownBox>& boxes, QSizeF image, const QRectF& target) {
    const QTransform toTarget =
        QTransform::fromScale(target.width() / image.width(), target.height() / image.height()) *
        QTransform::fromTranslate(target.left(), target.top());
    const QRectF visible = QRectF(painter.window()).adjusted(-4, -4, 4, 4);
    QList<std::pair<QRectF, const ShownBox*>> shown;
    for (const ShownBox& box : boxes) {
        if (const QRectF area = toTarget.mapRect(box.area); area.intersects(visible)) {
            shown.emplace_back(area & visible, &box);
        }
    }
    // Lines of one pixel take a path of their own through the painter, which is many times quicker.
    constexpr qsizetype few = 150;
    const bool areFew = shown.size() <= few;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setBrush(Qt::NoBrush);
    for (const auto& [area, box] : std::as_const(shown)) {
        painter.setPen(
            QPen(box->colour, areFew && target.width() > 200 ? 2 : 0, box->line, Qt::FlatCap, Qt::MiterJoin));
        painter.drawRect(area);
    }
    const QFontMetrics metrics = painter.fontMetrics();
    for (const auto& [area, box] : areFew ? shown : decltype(shown)()) {
        const QRectF tag(area.topLeft(),
                         QSizeF(metrics.horizontalAdvance(box->caption) + 6, metrics.height()));
        if (!box->caption.isEmpty() && tag.width() <= area.width() + 8 && 2 * tag.height() <= area.height()) {
            painter.fillRect(tag, box->colour);
            painter.setPen(inkOn(box->colour));
            painter.drawText(tag, Qt::AlignCenter | Qt::TextSingleLine, box->caption);
        }
    }
    painter.restore();
}

QList<ShownBox> shownBoxes(const QList<Box>& boxes, const QList<ClassInfo>& classes) {
    QList<ShownBox> shown;
    for (const Box& box : boxes) {
        shown.append({.area = box.area,
                      .colour = colourOf(classes[box.label]),
                      .line = box.isCrowd ? Qt::DotLine : Qt::SolidLine});
    }
    return shown;
}

QList<ShownBox> shownBoxes(const Prediction& answer, const QStringList& classes) {
    QList<ShownBox> shown;
    for (const Box& box : answer.objects.value_or(QList<Box>())) {
        shown.append(
            {.area = box.area,
             .colour = colours::numbered(box.label),
             .caption = fill("%1 %2", classes.value(box.label), QString::number(box.score, 'f', 2))});
    }
    return shown;
}

} // namespace pupil::ui
