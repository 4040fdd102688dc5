#pragma once

#include "ui/app/state/review_state.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class ClassList;
class ImageActions;
class ImageGrid;
class ImageListModel;

/// The images behind a cell, a class or a lasso, beside the classes that they can be dragged to.
class PickedImages : public QWidget {
    Q_OBJECT
public:
    PickedImages(DataState& state, ModelState& model, ReviewState& review);

Q_SIGNALS:
    void failed(const QString& message); ///< To explain an image.

private:
    void showImages(bool isUpdate);
    void showButtons();
    void inspect();
    [[nodiscard]] QString titleOf(const Review& review) const;

    DataState& m_data;
    ModelState& m_model;
    ReviewState& m_review;
    ImageListModel* m_images;
    ImageGrid* m_grid;
    ImageActions* m_actions;
    ClassList* m_classes;
    QLabel* m_title;
    QLabel* m_hint;
    QPushButton* m_all;
    QPushButton* m_inspect;
    QPushButton* m_exclude;
};

} // namespace pupil::ui
