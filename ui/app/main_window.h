#pragma once

#include "ui/app/workbench.h"

#include <QMainWindow>

#include <map>

class QMimeData;
class QStackedWidget;

namespace pupil::ui {

class ClassPanel;
class DataPage;
class HelpPage;
class TrainPage;
class MessageBar;
class Rail;
class TaskUi;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(Workbench& bench); ///< The workbench must outlive the window.

    /// As when they are dropped: a project or a model opens, a folder opens or is added, a table is taken as
    /// the page suggests, and images are added to the data or, away from its pages, go to the model.
    void openPaths(const QStringList& paths);
    void train();                         ///< As the button on the Train page does.
    void showManual(const QString& page); ///< As in "tutorial.md".
    void paste();
    void importLabels(const QStringList& paths);

protected:
    /// Of the application: macOS hands over a double-clicked file as an event.
    bool eventFilter(QObject* watched, QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void take(const QMimeData& mime, const QString& className);
    void takeFiles(const QStringList& paths);
    void takeFolder(const QString& folder);
    void addStatusBar();
    void showStep(Step wanted);
    void followProject();
    void followTask();
    void followStep();
    [[nodiscard]] QWidget* ownPage(const TaskUi& task, Step shown); ///< Null if it takes the shared one.
    void adopt(QWidget* page);
    [[nodiscard]] Step step() const;
    [[nodiscard]] QStringList openFiles() const;

    Workbench& m_bench;
    ClassPanel* m_classes;
    Rail* m_rail;
    QStackedWidget* m_pages;
    MessageBar* m_messages;
    DataPage* m_dataPage;
    TrainPage* m_trainPage;
    HelpPage* m_helpPage;
    std::map<std::pair<QString, Step>, QWidget*> m_ownPages; ///< By the task's key.
    std::map<Step, QWidget*> m_genericPages;
    bool m_hasSavedQueue = false; ///< The user has agreed to quit, and that was all that was left to do.
};

} // namespace pupil::ui
