#pragma once

#include "core/insight/query.h"
#include "ui/data/picture_model.h"
#include "ui/state/workbench.h"

#include <QSplitter>

class QLabel;
class QTabWidget;

namespace pupil::ui {

class ClassList;
class FilterBar;
class FolderTree;
class PictureGrid;
class TextTableModel;

/// The classes and the folder tree, beside the pictures and paths that they filter and the files left out.
class Browser : public QSplitter {
    Q_OBJECT
public:
    explicit Browser(Workbench& bench);

    void showPaths();
    void showSuggestions();
    /// These pictures in this order, until the user asks for all again.
    void showOnly(const std::optional<Ids>& ids, const QString& title, Query::Scope scope);
    [[nodiscard]] PictureGrid& grid() const { return *m_grid; }
    [[nodiscard]] QString chosenClass() const; ///< Empty unless one class is shown.

private:
    QWidget* makeSide();
    QWidget* makeGridTab();
    QWidget* makePathTable();
    void refresh();
    void runQuery();

    DataState& m_state;
    AssistantState& m_assistant;
    PictureModel* m_pictures;
    TextTableModel* m_unreadable;
    ClassList* m_classes;
    FolderTree* m_folders;
    FilterBar* m_filters;
    QLabel* m_onlyTitle;
    QWidget* m_onlyBar = nullptr;
    PictureGrid* m_grid;
    QTabWidget* m_tabs;
    std::optional<Ids> m_only;
    std::optional<Query> m_shown;
    Suggestions
        m_sortedBy; ///< As they were when the list was asked for, so that it holds still during labelling.
    JobRunner m_selector{this};
};

} // namespace pupil::ui
