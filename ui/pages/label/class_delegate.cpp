#include "ui/pages/label/class_delegate.h"

#include "ui/pages/label/class_model.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/wrapped_text.h"

#include <QPainter>
#include <QtMath>

namespace pupil::ui {
namespace {

QString cellOf(const QModelIndex& index, ClassModel::Column column) {
    return index.siblingAtColumn(column).data().toString();
}

/// Where the parts of a row lie, from its left edge.
struct ClassRow {
    ClassRow(const QModelIndex& index, const QFontMetrics& metrics, int width)
        : nameLeft(index.row() >= ClassModel::FirstClassRow ? metrics.height() + 14 : 9),
          countRight(width - 6),
          accuracyRight(countRight -
                        std::max(metrics.horizontalAdvance("000"),
                                 metrics.horizontalAdvance(cellOf(index, ClassModel::CountColumn))) -
                        4),
          nameWidth(accuracyRight - nameLeft -
                    (cellOf(index, ClassModel::AccuracyColumn).isEmpty()
                         ? 0
                         : metrics.horizontalAdvance("100%") + 3)) {}

    int nameLeft;
    int countRight;
    int accuracyRight;
    int nameWidth;
};

} // namespace

int ClassDelegate::heightFor(const QModelIndex& index, const QFont& font, int width) {
    const QFontMetrics metrics(font);
    const QString name = cellOf(index, ClassModel::NameColumn);
    const int room = ClassRow(index, metrics, width).nameWidth;
    return 10 + (metrics.horizontalAdvance(name) < room - 1
                     ? metrics.height()
                     : qCeil(WrappedText(name, font, room).size().height()));
}

void ClassDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
    const ClassRow row(index, option.fontMetrics, option.rect.width());
    const int line = option.fontMetrics.height();
    painter->fillRect(option.rect, option.palette.alternateBase()); // over the view's own mark of a selection
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(option.rect.topLeft());
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->setPen(option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange)
                            ? QPen(option.palette.color(QPalette::Link))
                            : QPen(Qt::NoPen));
        painter->setBrush(option.palette.base());
        painter->drawRoundedRect(QRectF(0.5, 0.5, option.rect.width() - 1, option.rect.height() - 1), 5, 5);
    }
    const QString accuracy = cellOf(index, ClassModel::AccuracyColumn);
    const int top = accuracy.isEmpty() ? 5 : 3;
    if (const auto colour = index.data(Qt::DecorationRole).value<QColor>(); colour.isValid()) {
        const QRect chip(7, 4, line + 2, line + 2);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colour);
        painter->drawRoundedRect(chip, 4, 4);
        painter->setPen(inkOn(colour));
        painter->drawText(chip, Qt::AlignCenter, cellOf(index, ClassModel::KeyColumn));
    }
    painter->setPen(option.palette.color(QPalette::Text));
    WrappedText(cellOf(index, ClassModel::NameColumn), option.font, row.nameWidth)
        .draw(*painter, QPoint(row.nameLeft, top));
    painter->drawText(QRect(0, top, row.accuracyRight, line), Qt::AlignRight, accuracy);
    painter->setPen(option.palette.color(QPalette::PlaceholderText));
    painter->drawText(QRect(0, top, row.countRight, line), Qt::AlignRight,
                      cellOf(index, ClassModel::CountColumn));
    if (!accuracy.isEmpty()) {
        QRectF bar(row.nameLeft, option.rect.height() - 6, row.accuracyRight - row.nameLeft, 3);
        painter->fillRect(bar, colours::vermilion);
        bar.setWidth(bar.width() * accuracy.chopped(1).toInt() / 100);
        painter->fillRect(bar, colours::green);
    }
    painter->restore();
}

} // namespace pupil::ui
