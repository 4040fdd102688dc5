#include "ui/canvas/box_painter.h"

#include "core/annotations/masks.h"
#include "ui/widgets/colours.h"

#include <QPainter>

namespace pupil::ui {

namespace {

/// Each of the screen's pixels takes the mask under its middle, so the time does not grow with the image.
void drawMasks(QPainter& painter, const QList<ShownBox>& boxes, const QTransform& toTarget,
               const QRect& seen) {
    const QRectF part = toTarget.inverted().mapRect(QRectF(seen));
    cv::Mat1i owners(seen.height() + 1, seen.width() + 1, 0);
    cv::Mat shown = owners({0, 0, seen.width(), seen.height()});
    std::vector<std::array<QRgb, 2>> inks{{0, 0}}; // inside and at an edge
    for (const ShownBox& box : boxes) {
        if (!box.mask.isEmpty() && box.area.intersects(part)) {
            paint(shown, part, box.mask, static_cast<int>(inks.size()));
            inks.push_back({qPremultiply(faded(box.colour, box.opacity).rgba()),
                            qPremultiply(faded(box.colour, box.line == Qt::NoPen ? box.opacity : 1).rgba())});
        }
    }
    QImage tints(seen.size(), QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < tints.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(tints.scanLine(y));
        const int* above = owners[std::max(0, y - 1)];
        const int* row = owners[y];
        const int* below = owners[y + 1];
        for (int x = 0; x < seen.width(); ++x) {
            const int own = row[x];
            line[x] = inks[own][own != above[x] || own != below[x] || own != row[std::max(0, x - 1)] ||
                                        own != row[x + 1]
                                    ? 1
                                    : 0];
        }
    }
    painter.drawImage(seen.topLeft(), tints);
}

ShownBox shownBox(const Box& box, const QString& name, const QColor& colour) {
    if (!box.mask.isEmpty() && isBackground(name)) {
        return {.area = box.area, .colour = colour, .line = Qt::NoPen, .mask = box.mask, .opacity = 0.15};
    }
    return {.area = box.area,
            .colour = colour,
            .line = box.isCrowd ? Qt::DotLine : Qt::SolidLine,
            .mask = box.mask};
}

} // namespace

void drawBoxes(QPainter& painter, const QList<ShownBox>& boxes, QSizeF image, const QRectF& target) {
    const QTransform toTarget =
        QTransform::fromScale(target.width() / image.width(), target.height() / image.height()) *
        QTransform::fromTranslate(target.left(), target.top());
    const QRectF visible = QRectF(painter.window()).adjusted(-4, -4, 4, 4);
    if (const QRect seen = (target & visible).toRect();
        !seen.isEmpty() && !std::ranges::all_of(boxes, &Mask::isEmpty, &ShownBox::mask)) {
        drawMasks(painter, boxes, toTarget, seen);
    }
    QList<std::pair<QRectF, const ShownBox*>> shown;
    for (const ShownBox& box : boxes) {
        if (const QRectF area = toTarget.mapRect(box.area); area.intersects(visible) && box.mask.isEmpty()) {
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
        shown << shownBox(box, classes[box.label].name, colourOf(classes[box.label]));
    }
    return shown;
}

QList<ShownBox> shownBoxes(const Prediction& answer, const QStringList& classes) {
    QList<ShownBox> shown;
    for (const Box& box : answer.objects.value_or(QList<Box>())) {
        shown << shownBox(box, classes.value(box.label), colours::numbered(box.label));
        shown.last().caption = fill("%1 %2", classes.value(box.label), QString::number(box.score, 'f', 2));
    }
    return shown;
}

} // namespace pupil::ui
