#include "ui/pages/data/tile_delegate.h"

#include "ui/pages/data/image_grid.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"

namespace pupil::ui {
namespace {

void paintTag(QPainter& painter, const QRect& square, Qt::Alignment corner, const QString& text,
              const QColor& colour) {
    const QSize size = painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(8, 1);
    const QRect area = QStyle::alignedRect(Qt::LeftToRight, corner, size, square);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(area, 3, 3);
    painter.setPen(Qt::white);
    painter.drawText(area, Qt::AlignCenter, text);
}

void paintTags(QPainter& painter, QFont font, const QRect& square, const Item& item) {
    font.setPointSizeF(font.pointSizeF() * 0.8);
    painter.setFont(font);
    const QColor quiet(40, 44, 52, 190);
    if (item.isLabelled()) {
        const std::array origins{tr("rule"), tr("file"), tr("hand"), tr("accepted")};
        paintTag(painter, square, Qt::AlignBottom | Qt::AlignLeft,
                 origins.at(static_cast<size_t>(item.origin)),
                 item.origin == Origin::Rule ? quiet : colours::blue);
    }
    if (!item.isAtHand()) {
        paintTag(painter, square, Qt::AlignTop | Qt::AlignRight,
                 item.excluded ? tr("excluded") : tr("missing"), colours::vermilion);
    } else if (item.isLabelled() && item.split != Split::Train) {
        paintTag(painter, square, Qt::AlignTop | Qt::AlignRight,
                 item.split == Split::Valid ? tr("valid") : tr("test"), quiet);
    }
}

} // namespace

TileDelegate::TileDelegate(ImageGrid& grid) : QStyledItemDelegate(&grid), m_grid(grid) {}

QSize TileDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return m_grid.gridSize();
}

void TileDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_HasFocus)) {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->setPen(QPen(option.palette.color(QPalette::Highlight), selected ? 2 : 1,
                             selected ? Qt::SolidLine : Qt::DotLine));
        painter->setBrush(faded(option.palette.color(QPalette::Highlight), selected ? 0.18 : 0));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(2, 2, -2, -2), 6, 6);
    }
    const int side = option.rect.width() - 2 * padding;
    const QRect square(option.rect.left() + padding, option.rect.top() + padding, side, side);
    const QImage image = m_grid.thumbnail(index.row(), qCeil(side * m_grid.devicePixelRatio()));
    if (image.isNull()) {
        painter->fillRect(square, option.palette.window());
    } else {
        drawFitted(*painter, square, image);
    }
    paintTags(*painter, option.font, square, m_grid.images().item(index.row()));
    paintCaption(*painter, option, index.row(),
                 QRect(square.left(), square.bottom() + 4, side, option.fontMetrics.height()));
    painter->restore();
}

void TileDelegate::paintCaption(QPainter& painter, const QStyleOptionViewItem& option, int row,
                                QRect line) const {
    const ImageListModel& images = m_grid.images();
    const Item& item = images.item(row);
    const auto write = [&](const QRect& area, const QString& text, QPalette::ColorRole role) {
        painter.setPen(option.palette.color(role));
        painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                         option.fontMetrics.elidedText(text, Qt::ElideMiddle, area.width()));
    };
    painter.setFont(option.font);
    const QString note = images.note(row);
    write(line.translated(0, line.height()), note.isEmpty() ? item.name().section(u'/', -1) : note,
          note.isEmpty() ? QPalette::PlaceholderText : QPalette::Link);

    const auto dot = [&](const QPen& pen, const QBrush& brush) {
        painter.setPen(pen);
        painter.setBrush(brush);
        painter.drawEllipse(QPointF(line.left() + 4, line.center().y() + 1), 4, 4);
        line.adjust(10, 0, 0, 0);
    };
    for (const int label : item.labels.mid(0, 4)) {
        dot(Qt::NoPen, colourOf(images.dataset().classes[label]));
    }
    const Suggestion suggestion = images.suggestion(row);
    if (item.labels.isEmpty()) {
        const auto& classes = images.dataset().classes;
        const auto suggested = suggestion.labels.isEmpty()
                                   ? classes.end()
                                   : std::ranges::find(classes, suggestion.labels.first(), &ClassInfo::name);
        dot(suggested != classes.end() ? QPen(colourOf(*suggested), 1.5)
                                       : QPen(option.palette.color(QPalette::PlaceholderText)),
            {});
    }
    line.adjust(2, 0, 0, 0);
    if (suggestion.labels.isEmpty()) {
        write(line, images.label(row), item.isLabelled() ? QPalette::Text : QPalette::PlaceholderText);
        return;
    }
    // A long name gives way to the confidence.
    const QString confidence = fill("%1%", static_cast<int>(suggestion.confidence * 100));
    write(line.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(confidence) - 3, 0),
          suggestion.labels.join(", ") + u'?', QPalette::Link);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, confidence);
}

} // namespace pupil::ui
