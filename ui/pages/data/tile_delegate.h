#pragma once

#include <QStyledItemDelegate>

namespace pupil::ui {

class ImageGrid;

/// Draws a thumbnail with its label, and what a model makes of it.
class TileDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    static constexpr int padding = 5;

    explicit TileDelegate(ImageGrid& grid);
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    ImageGrid& m_grid;
};

} // namespace pupil::ui
