#pragma once

#include "ui/data/picture_model.h"

#include <QDialog>

class QAbstractItemView;
class QLabel;

namespace pupil::ui {

class PictureView;

/// A window that shows a list's pictures one by one at full size. It deletes itself when closed.
class Viewer : public QDialog {
    Q_OBJECT
public:
    Viewer(const PictureModel& pictures, int row, QWidget* parent);
    static void openFrom(QAbstractItemView* view, const PictureModel& pictures); ///< When a row is activated.

private:
    void showRow(int row);

    const PictureModel& m_pictures;
    PictureView* m_view;
    QLabel* m_caption;
    int m_row = -1;
};

} // namespace pupil::ui
