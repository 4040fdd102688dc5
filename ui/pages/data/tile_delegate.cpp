#include "ui/pages/data/tile_delegate.h"

#include "ui/canvas/box_painter.h"
#include "ui/pages/data/image_grid.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/wrapped_text.h"

#include <QPainterPath>
#include <QtMath>

namespace pupil::ui {
namespace {

/// Lays opaque tags over a thumbnail, so that they read alike on any image.
class Tags {
public:
    Tags(QPainter& painter, QFont font, const QRect& square)
        : m_painter(painter), m_font(std::move(font)), m_room(QRectF(square).adjusted(3, 3, -3, -3)) {
        m_font.setPointSizeF(m_font.pointSizeF() * (square.width() < 110 ? 0.8 : 0.92));
    }

    /// At the bottom, over those before it. `drawSign` gets the place before the text.
    void stack(const QString& text, const QColor& ground, const std::function<void(QPointF)>& drawSign = {}) {
        const double indent = drawSign ? 17 : 5;
        const WrappedText words(text, m_font, m_room.width() - indent - 4);
        QRectF area({}, words.size() + QSizeF(indent + 5, 3));
        area.moveBottomLeft(m_room.bottomLeft());
        m_room.setBottom(area.top() - 2);
        draw(words, area, ground, indent);
        if (drawSign) {
            drawSign(area.topLeft() + QPointF(9, 1.5 + QFontMetricsF(m_font).height() / 2));
        }
    }

    void atTopRight(const QString& text, const QColor& ground) {
        const WrappedText words(text, m_font, m_room.width());
        QRectF area({}, words.size() + QSizeF(10, 3));
        area.moveTopRight(m_room.topRight());
        draw(words, area, ground, 5);
    }

private:
    void draw(const WrappedText& words, const QRectF& area, const QColor& ground, double indent) {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(ground);
        m_painter.drawRoundedRect(area, 4, 4);
        m_painter.setPen(inkOn(ground));
        words.draw(m_painter, area.topLeft() + QPointF(indent, 1.5));
    }

    QPainter& m_painter;
    QFont m_font;
    QRectF m_room;
};

void drawDot(QPainter& painter, const QColor& colour, bool isFilled, QPointF centre) {
    painter.setPen(isFilled ? QPen(Qt::white, 1) : QPen(colour, 2));
    painter.setBrush(isFilled ? QBrush(colour) : QBrush());
    painter.drawEllipse(centre, 4, 4);
}

/// A tick or a cross, which differ in their shape too.
void drawOpinion(QPainter& painter, bool agrees, const QRect& square) {
    painter.save();
    painter.setBrush(Qt::NoBrush);
    painter.setPen(agrees ? QPen(Qt::NoPen) : QPen(colours::wrong, 4));
    painter.drawRoundedRect(QRectF(square).adjusted(1, 1, -1, -1), 4, 4);
    painter.translate(square.topLeft() + QPoint(14, 14));
    painter.setPen(QPen(Qt::white, 1));
    painter.setBrush(agrees ? colours::right : colours::wrong);
    painter.drawEllipse(QPointF(), 9, 9);
    painter.setPen(QPen(Qt::white, 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(agrees ? QList<QLineF>{{-4, 0, -1, 3.5}, {-1, 3.5, 4, -3}}
                             : QList<QLineF>{{-3.5, -3.5, 3.5, 3.5}, {-3.5, 3.5, 3.5, -3.5}});
    painter.restore();
}

void drawLabel(QPainter& painter, Tags& tags, const ImageListModel& images, int row) {
    const Item& item = images.item(row);
    const QList<ClassInfo>& classes = images.dataset().classes;
    if (const QStringList guess = images.suggestion(row).labels; !guess.isEmpty()) {
        const auto suggested = std::ranges::find(classes, guess.first(), &ClassInfo::name);
        tags.stack(images.label(row), Qt::white,
                   std::bind_front(drawDot, std::ref(painter),
                                   suggested != classes.end() ? colourOf(*suggested) : colours::slate,
                                   false));
    } else if (item.isLabelled() &&
               (item.labels.isEmpty() || images.dataset().isNumeric || images.dataset().hasPlaces())) {
        tags.stack(images.label(row), colours::slate);
    } else if (item.isLabelled()) {
        tags.stack(images.label(row), colours::slate,
                   std::bind_front(drawDot, std::ref(painter), colourOf(classes[item.labels.first()]), true));
    }
}

/// Empty for most images.
QString badgeOf(const Item& item, bool showsSplit) {
    if (!item.isAtHand()) {
        return item.excluded ? tr("excluded") : tr("missing");
    }
    if (item.isLabelled() && item.origin == Origin::Suggestion) {
        return tr("accepted");
    }
    return showsSplit && item.isLabelled() && item.split != Split::Train ? titleOf(splitChoices, item.split)
                                                                         : QString();
}

} // namespace

TileDelegate::TileDelegate(ImageGrid& grid) : QStyledItemDelegate(&grid), m_grid(grid) {}

QSize TileDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return m_grid.gridSize();
}

void TileDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const ImageListModel& images = m_grid.images();
    const int row = index.row();
    painter->save();
    painter->setClipRect(option.rect);
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_HasFocus)) {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->setPen(QPen(option.palette.color(QPalette::Highlight), selected ? 3 : 1,
                             selected ? Qt::SolidLine : Qt::DotLine));
        painter->setBrush(faded(option.palette.color(QPalette::Highlight), selected ? 0.18 : 0));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(2, 2, -2, -2), 6, 6);
    }
    const int side = option.rect.width() - 2 * padding;
    const QRect square(option.rect.left() + padding, option.rect.top() + padding, side, side);
    painter->fillRect(square, option.palette.window());
    drawFitted(*painter, square, m_grid.thumbnail(row, qCeil(side * m_grid.devicePixelRatio())));
    if (const Item& item = images.item(row); !item.boxes.isEmpty()) {
        QRectF shown({}, QSizeF(item.size).scaled(square.size(), Qt::KeepAspectRatio));
        shown.moveCenter(QRectF(square).center());
        constexpr qsizetype mostBoxes = 500;
        drawBoxes(*painter, shownBoxes(item.boxes.mid(0, mostBoxes), images.dataset().classes), item.size,
                  shown);
    }

    const std::optional<ImageListModel::Opinion> opinion = images.opinion(row);
    if (opinion) {
        drawOpinion(*painter, opinion->agrees, square);
    }
    Tags tags(*painter, option.font, square);
    drawLabel(*painter, tags, images, row);
    if (opinion && !opinion->agrees) {
        tags.stack(fill(tr("taken for %1"), opinion->answer), colours::wrong);
    }
    if (const QString note = images.note(row); !note.isEmpty()) {
        tags.stack(note, option.palette.color(QPalette::Highlight));
    }
    if (const QString badge = badgeOf(images.item(row), images.hasSeveralSplits()); !badge.isEmpty()) {
        tags.atTopRight(badge, images.item(row).isAtHand() ? colours::slate : colours::wrong);
    }

    painter->setFont(option.font);
    painter->setPen(option.palette.color(QPalette::PlaceholderText));
    painter->drawText(
        QRect(square.left() + 1, square.bottom() + 2, side - 2, option.fontMetrics.height()),
        Qt::AlignVCenter | Qt::TextSingleLine,
        option.fontMetrics.elidedText(images.item(row).name().section(u'/', -1), Qt::ElideLeft, side - 2));
    painter->restore();
}

} // namespace pupil::ui
