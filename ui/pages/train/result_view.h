#pragma once

#include "ui/app/state/review_state.h"
#include "ui/app/state/training_state.h"
#include "ui/pages/data/image_grid.h"

#include <QLabel>

namespace pupil::ui {

/// What a run without epochs ends on: how its model does, and the images that it gets wrong.
class ResultView : public QWidget {
    Q_OBJECT
public:
    ResultView(TrainingState& training, ReviewState& review);

Q_SIGNALS:
    void closerLookWanted();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh();

    ReviewState& m_review;
    QLabel* m_score;
    QLabel* m_detail;
    QLabel* m_title;
    ImageListModel* m_images;
};

} // namespace pupil::ui
