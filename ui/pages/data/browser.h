#pragma once

#include "core/quality/query.h"
#include "ui/app/state/assistant_state.h"
#include "ui/app/state/project_state.h"
#include "ui/pages/data/image_list_model.h"
#include "ui/pages/data/viewer.h"

class QLabel;
class QTabWidget;

namespace pupil::ui {

class ClassList;
class FilterBar;
class FolderTree;
class ImageGrid;
class TextTableModel;

/// The images of the chosen class and folder, as a grid, on the canvas or as paths, and the files left out.
class Browser : public QWidget {
    Q_OBJECT
public:
    Browser(ProjectState& project, DataState& state, AssistantState& assistant, ClassList& classes);

    void openNextToAnnotate(); ///< The first image that is not yet, or else the first.
    void showPaths();
    void showSuggestions();
    /// These images in this order, until the user asks for all again.
    void showOnly(const std::optional<Ids>& ids, const QString& title, Query::Scope scope);
    [[nodiscard]] ImageGrid& grid() const { return *m_grid; }
    [[nodiscard]] FolderTree* folders() const { return m_folders; } ///< For a layout to take.
    [[nodiscard]] QString chosenClass() const;                      ///< Empty unless one class is shown.

private:
    QWidget* makeTools();
    QWidget* makeGridTab();
    QWidget* makePathTable();

    void showNarrowing(const Query& query);
    void refresh();
    void runQuery();

    DataState& m_state;
    AssistantState& m_assistant;
    ImageListModel* m_images;
    TextTableModel* m_unreadable;
    ClassList* m_classes;
    FolderTree* m_folders;
    FilterBar* m_filters;
    QLabel* m_onlyTitle;
    QWidget* m_onlyBar = nullptr;
    ImageGrid* m_grid;
    Gallery* m_gallery = nullptr;
    QTabWidget* m_tabs;
    std::optional<Ids> m_only;
    std::optional<Query> m_shown;
    Suggestions
        m_sortedBy; ///< As they were when the list was asked for, so that it holds still during labelling.
    JobRunner m_selector{this};
};

} // namespace pupil::ui
