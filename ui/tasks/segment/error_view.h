#pragma once

#include "core/vision/dense/object_review.h"
#include "ui/canvas/box_view.h"
#include "ui/widgets/text_table.h"

#include <QComboBox>
#include <QLabel>

namespace pupil::ui {

/// A review's images with the worst first, and on each its errors in colour, the model's masks or its own.
class MaskErrorView : public QWidget {
    Q_OBJECT
public:
    MaskErrorView();
    void showReview(const std::shared_ptr<const ObjectReview>& review, double threshold); ///< It may be null.

private:
    void showCurrent();

    std::shared_ptr<const ObjectReview> m_review;
    double m_threshold = 0;
    QList<std::pair<qsizetype, double>> m_images;
    QString m_file; ///< On the canvas.
    TextTableModel* m_rows;
    Table* m_table;
    BoxView* m_view;
    QComboBox* m_overlay;
    QLabel* m_key;
    JobRunner m_sorter{this};
    JobRunner m_painter{this};
};

} // namespace pupil::ui
