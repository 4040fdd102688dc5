#pragma once

#include "ui/data/picture_model.h"

#include <QStyledItemDelegate>

namespace pupil::ui {

/// Draws a path with the part that became its label highlighted.
class PathDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    explicit PathDelegate(PictureModel& pictures) : QStyledItemDelegate(&pictures), m_pictures(pictures) {}
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    const PictureModel& m_pictures;
};

} // namespace pupil::ui
