#pragma once

#include "ui/state/workbench.h"

#include <QMainWindow>

class QMimeData;
class QStackedWidget;

namespace pupil::ui {

class DataPage;
class MessageBar;
class Rail;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Workbench& bench); ///< The workbench must outlive the window.

    /// As when they are dropped: a project or a model opens, a folder opens or is added, a table is taken as
    /// the page suggests, and pictures are added to the data or, away from its pages, go to the model.
    void openPaths(const QStringList& paths);
    void paste();

protected:
    /// Of the application: macOS hands over a double-clicked file as an event.
    bool eventFilter(QObject* watched, QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void take(const QMimeData& mime, const QString& className);
    void takeFolder(const QString& folder);
    void takeTable(const QString& path);
    void showPage(Workbench::Page page);
    void followProject();
    void followTask();
    void followPage();
    template <class Kind>
    QWidget* pageOfKind(); ///< Made when it is first needed.
    QWidget* adopt(QWidget* page);
    [[nodiscard]] bool isOn(Workbench::Page page) const;

    Workbench& m_bench;
    Rail* m_rail;
    QStackedWidget* m_pages;
    MessageBar* m_messages;
    DataPage* m_dataPage;
    bool m_hasSavedQueue = false; ///< The user has agreed to quit, and that was all that was left to do.
};

} // namespace pupil::ui
