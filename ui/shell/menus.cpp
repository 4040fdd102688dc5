#include "ui/shell/menus.h"

#include "ui/shell/main_window.h"
#include "ui/shell/rail.h"
#include "ui/shell/theme.h"
#include "ui/state/recent_projects.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QActionGroup>
#include <QDir>
#include <QMenuBar>
#include <QMessageBox>

namespace pupil::ui {
namespace {

void addRecentMenu(QMenu* file, Workbench& bench) {
    QMenu* menu = named("recentMenu", file->addMenu(tr("Open a &recent project")));
    const auto refresh = [menu, &bench] {
        menu->clear();
        for (const QString& path : recentProjects()) {
            menu->addAction(menuText(QDir::toNativeSeparators(path)), &bench,
                            [&bench, path] { bench.open(path); });
        }
        menu->setEnabled(!menu->isEmpty());
    };
    QObject::connect(&bench, &Workbench::recentChanged, menu, refresh);
    refresh();
}

void addFileMenu(MainWindow& window, Workbench& bench) {
    QMenu* file = window.menuBar()->addMenu(tr("&File"));
    const auto add = [&](const QString& text, const QKeySequence& key, void (*ask)(Workbench&, QWidget*)) {
        return file->addAction(text, key, &window, [&window, &bench, ask] { ask(bench, &window); });
    };
    add(tr("&Open a folder…"), QKeySequence::Open, askForFolder);
    add(tr("Open a &project…"), {}, askForProject);
    addRecentMenu(file, bench);
    file->addAction(tr("&Try a sample"), &bench, &Workbench::trySample);
    file->addSeparator();
    auto* needProject = new QActionGroup(&window);
    for (QAction* action : {file->addAction(tr("Scan &again"), Qt::Key_F5, &bench.data, &DataState::rescan),
                            add(tr("A&dd pictures…"), {}, askForPicturesToAdd),
                            add(tr("&Locate the pictures…"), {}, askWherePicturesAre),
                            add(tr("Sa&ve project as…"), {}, askWhereToSaveProject), file->addSeparator(),
                            add(tr("&Import labels…"), Qt::CTRL | Qt::Key_I, askForTable),
                            add(tr("&Export labels as CSV…"), {}, askWhereToExportTable),
                            add(tr("Export a &copy in class folders…"), {}, askWhereToExportFolders)}) {
        needProject->addAction(action);
    }
    needProject->setEnabled(false);
    QObject::connect(&bench.data, &DataState::opened, needProject,
                     [needProject] { needProject->setEnabled(true); });
    file->addSeparator();
    add(tr("&Follow a run…"), {}, askForRunToFollow);
    add(tr("Open a &model…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, askForModel);
    for (QAction* action : {add(tr("&Save model as…"), QKeySequence::Save, askWhereToSaveModel),
                            add(tr("E&xport the model…"), Qt::CTRL | Qt::Key_E, askHowToExportModel)}) {
        action->setEnabled(false);
        QObject::connect(&bench.model, &ModelState::modelChanged, action,
                         [action, &bench] { action->setEnabled(bench.model.classifier() != nullptr); });
    }
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, &window, &QWidget::close);
}

void addEditMenu(MainWindow& window, DataState& state) {
    QMenu* edit = window.menuBar()->addMenu(tr("&Edit"));
    QAction* undo = named("undo", edit->addAction({}, QKeySequence::Undo, &state,
                                                  [&state] { state.step(History::Way::Undo); }));
    QAction* redo = named("redo", edit->addAction({}, &state, [&state] { state.step(History::Way::Redo); }));
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    const auto refresh = [undo, redo, &state] {
        undo->setText(fill(tr("&Undo %1"), menuText(state.view().undoTitle)));
        redo->setText(fill(tr("&Redo %1"), menuText(state.view().redoTitle)));
        // What is still being saved can be undone too.
        undo->setEnabled(!state.view().undoTitle.isEmpty() || state.isSaving());
        redo->setEnabled(!state.view().redoTitle.isEmpty() || state.isSaving());
    };
    QObject::connect(&state, &DataState::statusChanged, edit, refresh);
    refresh();
    edit->addSeparator();
    edit->addAction(tr("&Paste a picture"), QKeySequence::Paste, &window, &MainWindow::paste);
}

void addViewMenu(MainWindow& window, Rail& rail) {
    QMenu* view = window.menuBar()->addMenu(tr("&View"));
    for (int i = 0; i < rail.count(); ++i) {
        view->addAction(rail.item(i)->text(), Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + i), &rail,
                        [&rail, i] { rail.setCurrentRow(i); });
    }
    view->addSeparator();
    auto* schemes = new QActionGroup(&window);
    const auto addScheme = [&](const QString& title, Qt::ColorScheme scheme) {
        QAction* action =
            schemes->addAction(view->addAction(title, [scheme] { chooseColourScheme(scheme); }));
        action->setCheckable(true);
        action->setChecked(scheme == chosenColourScheme());
    };
    addScheme(tr("&System colours"), Qt::ColorScheme::Unknown);
    addScheme(tr("&Light"), Qt::ColorScheme::Light);
    addScheme(tr("&Dark"), Qt::ColorScheme::Dark);
}

} // namespace

void fillMenus(MainWindow& window, Workbench& bench, Rail& rail) {
    addFileMenu(window, bench);
    addEditMenu(window, bench.data);
    addViewMenu(window, rail);
    window.menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Pupil"), &window, [&window] {
        QMessageBox::about(&window, tr("About Pupil"),
                           fill(tr("Pupil %1 trains picture classifiers.\n\nIt is free software under the "
                                   "GNU General Public License, "
                                   "version 3 or later, and comes with no warranty. It is built on Qt, "
                                   "LibTorch, OpenCV and QCustomPlot."),
                                PUPIL_VERSION));
    });
}

} // namespace pupil::ui
