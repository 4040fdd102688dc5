#include "ui/pages/data/path_delegate.h"

#include "ui/widgets/colours.h"

#include <QPainter>
#include <QTextLayout>

namespace pupil::ui {

void PathDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const Item& item = m_images.item(index.row());
    QTextLayout layout(item.name(), option.font);
    if (!item.labels.isEmpty()) {
        QTextCharFormat marked;
        marked.setBackground(faded(colourOf(m_images.dataset().classes[item.labels.first()]), 0.35));
        marked.setFontWeight(QFont::DemiBold);
        layout.setFormats(
            {{static_cast<int>(item.capture.start), static_cast<int>(item.capture.length), marked}});
    }
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();

    const bool selected = option.state.testFlag(QStyle::State_Selected);
    const QPalette::ColorRole ink = item.isLabelled() ? QPalette::Text : QPalette::PlaceholderText;
    painter->save();
    painter->setClipRect(option.rect);
    painter->fillRect(option.rect, selected ? option.palette.highlight() : QBrush());
    painter->setPen(option.palette.color(selected ? QPalette::HighlightedText : ink));
    // A path too long for its cell slides left until its label is in view.
    const double labelEnd = line.cursorToX(static_cast<int>(item.capture.start + item.capture.length));
    const double x = std::min(4.0, option.rect.width() - 24 - labelEnd);
    layout.draw(painter,
                QPointF(option.rect.topLeft()) + QPointF(x, (option.rect.height() - line.height()) / 2));
    painter->restore();
}

} // namespace pupil::ui
