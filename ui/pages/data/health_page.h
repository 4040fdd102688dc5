#pragma once

#include "ui/app/state/assistant_state.h"
#include "ui/app/state/project_state.h"
#include "ui/widgets/page.h"

class QLabel;

namespace pupil::ui {

class ImageGrid;
class ImageListModel;
class Notice;
class Table;
class TextTableModel;

/// What is wrong with the data, kind by kind, each with the images concerned and a remedy.
class HealthPage : public Page {
    Q_OBJECT
public:
    HealthPage(ProjectState& project, DataState& state, AssistantState& assistant);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] Problem problem() const;
    [[nodiscard]] QList<Finding> chosenFindings() const; ///< Those with a selected image, or else all.
    void showHealth();
    void showFindings(bool isUpdate);
    void showStatus();
    void applyRemedy();

    ProjectState& m_project;
    DataState& m_data;
    AssistantState& m_assistant;
    TextTableModel* m_kinds;
    Table* m_kindTable;
    ImageListModel* m_images;
    ImageGrid* m_grid;
    QLabel* m_title;
    QLabel* m_help;
    QLabel* m_scope;
    Notice* m_status;
    QPushButton* m_embed;
    QPushButton* m_remedy;
    QPushButton* m_dismiss;
    bool m_userChose = false;
};

} // namespace pupil::ui
