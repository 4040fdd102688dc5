#include "ui/data/picture_grid.h"

#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"

#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace pupil::ui {
namespace {

constexpr int padding = 6;

class TileDelegate : public QStyledItemDelegate {
public:
    TileDelegate(PictureGrid& grid, const PictureModel& pictures)
        : QStyledItemDelegate(&grid), m_grid(grid), m_pictures(pictures) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override {
        return m_grid.gridSize();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_HasFocus)) {
            painter->setPen(option.palette.color(QPalette::Highlight));
            painter->setBrush(faded(option.palette.color(QPalette::Highlight), 0.18));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6);
        }
        const int side = option.rect.width() - 2 * padding;
        const QRect square(option.rect.left() + padding, option.rect.top() + padding, side, side);
        const QImage image =
            m_grid.thumbnails().get(m_pictures.file(index.row()), qCeil(side * m_grid.devicePixelRatio()));
        if (image.isNull()) {
            painter->fillRect(square, option.palette.window());
        } else {
            drawFitted(*painter, square, image);
        }
        paintCaption(*painter, option, index.row(),
                     QRect(square.left(), square.bottom() + 4, side, option.fontMetrics.height()));
        painter->restore();
    }

private:
    void paintCaption(QPainter& painter, const QStyleOptionViewItem& option, int row, QRect line) const {
        const auto write = [&](const QRect& area, const QString& text, QPalette::ColorRole role) {
            painter.setPen(option.palette.color(role));
            painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                             option.fontMetrics.elidedText(text, Qt::ElideMiddle, area.width()));
        };
        const Item& item = m_pictures.item(row);
        painter.setPen(item.isLabelled() ? QPen(Qt::NoPen)
                                         : QPen(option.palette.color(QPalette::PlaceholderText)));
        painter.setBrush(item.isLabelled() ? QBrush(classColour(item.label)) : QBrush());
        painter.drawEllipse(QPointF(line.left() + 4, line.center().y() + 1), 4, 4);
        write(line.adjusted(12, 0, 0, 0), m_pictures.label(row),
              item.isLabelled() ? QPalette::Text : QPalette::PlaceholderText);
        write(line.translated(0, line.height()), item.path.section(u'/', -1), QPalette::PlaceholderText);
    }

    PictureGrid& m_grid;
    const PictureModel& m_pictures;
};

} // namespace

PictureGrid::PictureGrid(PictureModel& pictures) {
    setAccessibleName(tr("Pictures"));
    // A wrapping list of equal tiles: icon mode would keep a spatial index of every item.
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new TileDelegate(*this, pictures));
    setModel(&pictures);
    connect(&m_thumbnails, &Thumbnails::arrived, viewport(), qOverload<>(&QWidget::update));
}

void PictureGrid::setTileSide(int side) {
    m_side = side;
    const int room = std::max(viewport()->width() - 2, smallestTile);
    const int tile = room / std::max(1, room / (side + 2 * padding));
    if (tile != gridSize().width()) {
        m_thumbnails.withdrawRequests();
        setGridSize({tile, tile + 2 * fontMetrics().height() + 2});
    }
}

void PictureGrid::resizeEvent(QResizeEvent* event) {
    setTileSide(m_side);
    QListView::resizeEvent(event);
}

void PictureGrid::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        Q_EMIT zoomWanted(event->angleDelta().y() > 0 ? 1 : -1);
    } else {
        QListView::wheelEvent(event);
    }
}

void PictureGrid::scrollContentsBy(int dx, int dy) {
    QListView::scrollContentsBy(dx, dy);
    // The repaint asks again for those that are still in view.
    m_thumbnails.withdrawRequests();
    viewport()->update();
}

void PictureGrid::updateGeometries() {
    QListView::updateGeometries();
    verticalScrollBar()->setSingleStep(32);
}

void PictureGrid::dataChanged(const QModelIndex& /*first*/, const QModelIndex& /*last*/,
                              const QList<int>& /*roles*/) {
    viewport()->update(); // Qt would work out the rectangle of every changed row
}

} // namespace pupil::ui
