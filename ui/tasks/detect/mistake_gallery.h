#pragma once

#include "core/vision/dense/object_review.h"
#include "ui/app/state/data_state.h"
#include "ui/canvas/box_view.h"

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace pupil::ui {

/// The missed, false and confused objects, each of which one click puts right in the project.
class MistakeGallery : public QWidget {
    Q_OBJECT
public:
    explicit MistakeGallery(DataState& state);

    /// With no review, it is empty.
    void show(const std::shared_ptr<const ObjectReview>& review, const QList<ObjectMistake>& mistakes,
              double threshold);
    [[nodiscard]] bool isDrawing() const { return m_cropper.isRunning(); }

private:
    void list();
    void showCurrent();
    void fix();
    [[nodiscard]] std::optional<Edit>
    fixFor(const ObjectMistake& mistake) const; ///< None if it no longer applies.

    DataState& m_data;
    std::shared_ptr<const ObjectReview> m_review;
    QList<ObjectMistake> m_all;
    QList<ObjectMistake> m_listed;
    double m_threshold = 0;
    QString m_file; ///< On the canvas.
    QComboBox* m_kind;
    QListWidget* m_list;
    BoxView* m_view;
    QLabel* m_caption;
    QPushButton* m_fix;
    JobRunner m_cropper{this};
};

} // namespace pupil::ui
