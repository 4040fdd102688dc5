#pragma once

#include "ui/data/picture_model.h"
#include "ui/state/data_state.h"

#include <QSplitter>

class QTabWidget;

namespace pupil::ui {

class FolderTree;
class PictureGrid;
class Table;
class TextTableModel;

/// The folder tree and class counts, beside the pictures and paths that they filter and the files left out.
class Browser : public QSplitter {
    Q_OBJECT
public:
    explicit Browser(DataState& state);
    void showPaths();

private:
    QWidget* makeGridTab();
    QWidget* makePathTable(PictureModel& pictures, const QString& name);
    void refresh();
    void applyFilter();

    DataState& m_state;
    PictureModel* m_pictures;
    PictureModel* m_unlabelled;
    TextTableModel* m_unreadable;
    TextTableModel* m_classes;
    FolderTree* m_folders;
    Table* m_classTable;
    PictureGrid* m_grid;
    QTabWidget* m_tabs;
};

} // namespace pupil::ui
