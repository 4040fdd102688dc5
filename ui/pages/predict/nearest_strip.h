#pragma once

#include "ui/app/state/review_state.h"

#include <QWidget>

class QPushButton;

namespace pupil::ui {

class ImageGrid;
class ImageListModel;

/// The training images that the model finds most like another. Hidden unless the open project has them.
class NearestStrip : public QWidget {
    Q_OBJECT
public:
    NearestStrip(DataState& state, ReviewState& review);
    void setVector(const cv::Mat& vector); ///< As in Outputs, or empty.

private:
    void refresh();

    ReviewState& m_state;
    ImageListModel* m_images;
    ImageGrid* m_grid;
    QPushButton* m_find;
    cv::Mat m_vector;
    JobRunner m_finder{this};
};

} // namespace pupil::ui
