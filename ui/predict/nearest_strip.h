#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

class QPushButton;

namespace pupil::ui {

class PictureGrid;
class PictureModel;

/// The training pictures that the model finds most like another. Hidden unless the open project has them.
class NearestStrip : public QWidget {
    Q_OBJECT
public:
    explicit NearestStrip(Workbench& bench);
    void setVector(const cv::Mat& vector); ///< As in Outputs, or empty.

private:
    void refresh();

    ReviewState& m_state;
    PictureModel* m_pictures;
    PictureGrid* m_grid;
    QPushButton* m_study;
    cv::Mat m_vector;
    JobRunner m_finder{this};
};

} // namespace pupil::ui
