#pragma once

#include "ui/pages/data/image_list_model.h"

#include <QDialog>

class QAbstractItemView;
class QLabel;

namespace pupil::ui {

class ImageView;

/// A window that shows a list's images one by one at full size. It deletes itself when closed.
class Viewer : public QDialog {
    Q_OBJECT
public:
    Viewer(const ImageListModel& images, int row, QWidget* parent);
    static void openFrom(QAbstractItemView* view, const ImageListModel& images); ///< When a row is activated.

private:
    void showRow(int row);

    const ImageListModel& m_images;
    ImageView* m_view;
    QLabel* m_caption;
    int m_row = -1;
};

} // namespace pupil::ui
