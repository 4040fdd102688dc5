#pragma once

#include <QStyledItemDelegate>

namespace pupil::ui {

class ImageGrid;

/// Draws a thumbnail with its label, where that came from, and its split.
class TileDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    static constexpr int padding = 6;

    explicit TileDelegate(ImageGrid& grid);
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    void paintCaption(QPainter& painter, const QStyleOptionViewItem& option, int row, QRect line) const;

    ImageGrid& m_grid;
};

} // namespace pupil::ui
