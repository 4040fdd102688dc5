#pragma once

#include "ui/app/state/review_state.h"
#include "ui/pages/data/image_grid.h"
#include "ui/pages/label/class_list.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class ClassList;
class ImageActions;
class ImageGrid;
class ImageListModel;

/// The images behind a cell, a class or a lasso, to be relabelled or excluded.
class PickedImages : public QWidget {
    Q_OBJECT
public:
    PickedImages(DataState& state, ModelState& model, ReviewState& review, ClassList& classes);

    [[nodiscard]] ImageGrid& grid() const { return *m_grid; }

Q_SIGNALS:
    void inspectWanted(); ///< For the grid's current image.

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

    QLabel* m_title;
    QLabel* m_hint;
    QPushButton* m_all;
    QPushButton* m_inspect;
    QPushButton* m_exclude;
};

/// Some of a review's images, each with the model's answer.
[[nodiscard]] ImageListModel::Content contentOf(const Review& review, const Pick& pick);
/// The score, or where the model looks for defects, how many it catches.
[[nodiscard]] QString headlineOf(const Review& review);
[[nodiscard]] QString summaryOf(const Review& review); ///< What goes under that.

} // namespace pupil::ui
