#pragma once

#include "ui/app/state/project_state.h"

#include <QWidget>

class QLabel;

namespace pupil::ui {

class TextTableModel;

/// The chosen model's stages, shapes and parameters. Worked out only while it is in view.
class SummaryView : public QWidget {
    Q_OBJECT
public:
    explicit SummaryView(ProjectState& project);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    ProjectState& m_project;
    QLabel* m_total;
    TextTableModel* m_stages;
    JobRunner m_runner;
};

} // namespace pupil::ui
