#pragma once

#include "ui/app/state/project_state.h"

#include <QImage>
#include <QWidget>

namespace pupil::ui {

/// A few images, each as the original, as validation sees it, and as training's first epochs see it.
class PreviewGrid : public QWidget {
    Q_OBJECT
public:
    struct Row {
        QString label;
        QList<QImage> images;
    };

    PreviewGrid(ProjectState& project, DataState& state);
    void shuffle();
    [[nodiscard]] const QList<Row>& rows() const { return m_rows; }
    [[nodiscard]] bool isUpToDate() const { return !m_stale && !m_renderer.isRunning(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void invalidate();
    void renderIfStale();

    ProjectState& m_project;
    DataState& m_data;
    QList<Row> m_rows;
    QStringList m_titles;
    QString m_problem;
    std::uint64_t m_shuffles = 0;
    bool m_stale = true;
    JobRunner m_renderer;
};

} // namespace pupil::ui
