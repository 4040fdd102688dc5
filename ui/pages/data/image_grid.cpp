#include "ui/pages/data/image_grid.h"

#include "ui/pages/data/tile_delegate.h"
#include "ui/pages/label/image_mime.h"
#include "ui/widgets/images.h"

#include <QDrag>
#include <QScrollBar>
#include <QWheelEvent>

namespace pupil::ui {

ImageGrid::ImageGrid(ImageListModel& images) : m_images(images) {
    setAccessibleName(tr("Images"));
    // A wrapping list of equal tiles: icon mode would keep a spatial index of every item.
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSelectionMode(ExtendedSelection);
    setSelectionRectVisible(true);
    setDragDropMode(DragOnly);
    setItemDelegate(new TileDelegate(*this));
    setModel(&images);

    connect(&images, &ImageListModel::modelAboutToBeReset, this, [this] {
        m_place = {.selectedIds = selectedIds(),
                   .firstSelectedRow = selectedRows().value(0, -1),
                   .scrolled = verticalScrollBar()->value()};
    });
    connect(&images, &ImageListModel::modelReset, this,
            [this] { returnTo(m_images.isUpdate() ? m_place : Place()); });
    connect(&m_thumbnails, &Thumbnails::arrived, viewport(), qOverload<>(&QWidget::update));
}

void ImageGrid::setTileSide(int side) {
    m_side = side;
    const int room = std::max(viewport()->width() - 2, smallestTile);
    const int tile = room / std::max(1, room / (side + 2 * TileDelegate::padding));
    if (tile != gridSize().width()) {
        m_thumbnails.withdrawRequests();
        setGridSize({tile, tile + fontMetrics().height() + 1});
    }
}

QList<int> ImageGrid::selectedRows() const {
    QList<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            rows << row;
        }
    }
    std::ranges::sort(rows);
    return rows;
}

QList<int> ImageGrid::selectedIds() const {
    QList<int> ids = selectedRows();
    std::ranges::transform(ids, ids.begin(), [this](int row) { return m_images.item(row).id; });
    return ids;
}

void ImageGrid::selectRow(int row) {
    if (const QModelIndex index = m_images.index(row, 0); index.isValid()) {
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    }
}

void ImageGrid::selectAll() {
    selectionModel()->select({m_images.index(0, 0), m_images.index(m_images.rowCount() - 1, 0)},
                             QItemSelectionModel::ClearAndSelect);
}

void ImageGrid::returnTo(const Place& place) {
    const QSet<int> wanted(place.selectedIds.begin(), place.selectedIds.end());
    const auto isWanted = [&](int row) {
        return row < m_images.rowCount() && wanted.contains(m_images.item(row).id);
    };
    // Qt's selections cost the square of their number of ranges, so one that is too scattered is let go.
    constexpr int rangeLimit = 500;
    QItemSelection selection;
    for (int row = 0; row < m_images.rowCount() && selection.size() <= rangeLimit; ++row) {
        if (const int first = row; isWanted(row)) {
            while (isWanted(row + 1)) {
                ++row;
            }
            selection.select(m_images.index(first, 0), m_images.index(row, 0));
        }
    }
    executeDelayedItemsLayout();
    if (selection.isEmpty()) {
        // One image that has left makes way for the next.
        selectRow(wanted.size() == 1 ? std::min(place.firstSelectedRow, m_images.rowCount() - 1) : -1);
    } else if (selection.size() <= rangeLimit) {
        selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
        selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    }
    verticalScrollBar()->setValue(place.scrolled);
}

void ImageGrid::startDrag(Qt::DropActions /*actions*/) {
    const QList<int> rows = selectedRows();
    if (rows.isEmpty()) {
        return;
    }
    QPixmap badge(56, 56);
    badge.fill(palette().color(QPalette::Highlight));
    QPainter painter(&badge);
    drawFitted(painter, QRect(2, 2, 52, 38), thumbnail(rows.first(), smallestTile));
    painter.setPen(palette().color(QPalette::HighlightedText));
    painter.drawText(badge.rect(), Qt::AlignHCenter | Qt::AlignBottom, toText(rows.size()));
    painter.end();
    auto* drag = new QDrag(this);
    drag->setMimeData(mimeFor(selectedIds()));
    drag->setPixmap(badge);
    drag->setHotSpot({-14, -14});
    drag->exec(Qt::CopyAction);
}

void ImageGrid::resizeEvent(QResizeEvent* event) {
    setTileSide(m_side);
    QListView::resizeEvent(event);
}

void ImageGrid::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        Q_EMIT zoomWanted(event->angleDelta().y() > 0 ? 1 : -1);
    } else {
        QListView::wheelEvent(event);
    }
}

void ImageGrid::scrollContentsBy(int dx, int dy) {
    QListView::scrollContentsBy(dx, dy);
    // The repaint asks again for those that are still in view.
    m_thumbnails.withdrawRequests();
    viewport()->update();
}

void ImageGrid::updateGeometries() {
    QListView::updateGeometries();
    verticalScrollBar()->setSingleStep(32);
}

void ImageGrid::dataChanged(const QModelIndex& /*first*/, const QModelIndex& /*last*/,
                            const QList<int>& /*roles*/) {
    viewport()->update(); // Qt would work out the rectangle of every changed row
}

} // namespace pupil::ui
