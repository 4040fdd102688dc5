#pragma once

#include "ui/pages/data/image_list_model.h"

#include <QStyledItemDelegate>

namespace pupil::ui {

/// Draws a path with the part that became its label highlighted.
class PathDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    explicit PathDelegate(ImageListModel& images) : QStyledItemDelegate(&images), m_images(images) {}
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    const ImageListModel& m_images;
};

} // namespace pupil::ui
