#pragma once

#include "ui/data/picture_model.h"
#include "ui/data/thumbnails.h"

#include <QListView>

namespace pupil::ui {

class PictureGrid : public QListView {
    Q_OBJECT
public:
    static constexpr int smallestTile = 64;
    static constexpr int usualTile = 112;
    static constexpr int largestTile = 320;

    explicit PictureGrid(PictureModel& pictures);
    void setTileSide(int side); ///< Tiles then widen to fill their row.
    [[nodiscard]] Thumbnails& thumbnails() { return m_thumbnails; }

Q_SIGNALS:
    void zoomWanted(int steps);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void updateGeometries() override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;

private:
    Thumbnails m_thumbnails;
    int m_side = usualTile;
};

} // namespace pupil::ui
