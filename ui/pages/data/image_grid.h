#pragma once

#include "ui/pages/data/image_list_model.h"
#include "ui/pages/data/thumbnails.h"

#include <QListView>

namespace pupil::ui {

class ImageGrid : public QListView {
    Q_OBJECT
public:
    static constexpr int smallestTile = 64;
    static constexpr int usualTile = 128;
    static constexpr int largestTile = 320;

    explicit ImageGrid(ImageListModel& images);
    void setTileSide(int side); ///< Tiles then widen to fill their row.
    [[nodiscard]] Thumbnails& thumbnails() { return m_thumbnails; }
    [[nodiscard]] QImage thumbnail(int row, int side) {
        return m_thumbnails.get(m_images.file(row), side, m_images.dataset().exposure);
    }
    [[nodiscard]] const ImageListModel& images() const { return m_images; }
    [[nodiscard]] QList<int> selectedRows() const;
    [[nodiscard]] QList<int> selectedIds() const;
    void selectRow(int row); ///< Alone, if there is such a row.
    void selectAll() override;
    void keyboardSearch(const QString& /*search*/) override {} ///< Letters are the keys of classes.

Q_SIGNALS:
    void zoomWanted(int steps);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void updateGeometries() override;
    void startDrag(Qt::DropActions actions) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;

private:
    /// Where the user was before the model was reset.
    struct Place {
        QList<int> selectedIds;
        int firstSelectedRow = -1;
        int scrolled = 0;
    };
    void returnTo(const Place& place);

    const ImageListModel& m_images;
    Place m_place;
    Thumbnails m_thumbnails;
    int m_side = usualTile;
};

} // namespace pupil::ui
