#pragma once

#include <QStyledItemDelegate>

namespace pupil::ui {

/// Draws a whole row of a ClassModel: the key on the class's colour, the name, the count, and the accuracy
/// with its bar.
class ClassDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] static int heightFor(const QModelIndex& index, const QFont& font, int width);
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace pupil::ui
