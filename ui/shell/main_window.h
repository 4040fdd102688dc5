#pragma once

#include "ui/state/workbench.h"

#include <QMainWindow>

namespace pupil::ui {

class Notice;
class Rail;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Workbench& bench); ///< The workbench must outlive the window.

    /// As when they are dropped: a folder opens, a model opens, and pictures go to the model.
    void openPaths(const QStringList& paths);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addMenus();
    void showPage(Workbench::Page page);

    Workbench& m_bench;
    Rail* m_rail;
    Notice* m_problem;
};

} // namespace pupil::ui
