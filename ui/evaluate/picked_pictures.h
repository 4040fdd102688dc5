#pragma once

#include "ui/state/workbench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace pupil::ui {

class ClassList;
class PictureActions;
class PictureGrid;
class PictureModel;

/// The pictures behind a cell, a class or a lasso, beside the classes that they can be dragged to.
class PickedPictures : public QWidget {
    Q_OBJECT
public:
    explicit PickedPictures(Workbench& bench);

private:
    void showPictures(bool isUpdate);
    void showButtons();
    void inspect();
    [[nodiscard]] QString titleOf(const Review& review) const;

    Workbench& m_bench;
    PictureModel* m_pictures;
    PictureGrid* m_grid;
    PictureActions* m_actions;
    ClassList* m_classes;
    QLabel* m_title;
    QLabel* m_hint;
    QPushButton* m_all;
    QPushButton* m_inspect;
    QPushButton* m_exclude;
};

} // namespace pupil::ui
