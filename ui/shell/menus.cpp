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
    add(tr("Open a ta&ble or ratings…"), {}, askForTableToLearn);
    addRecentMenu(file, bench);
    file->addAction(tr("&Try a sample"), &bench, &Workbench::trySample);
    QAction* close =
        file->addAction(tr("Close the pro&ject"), Qt::CTRL | Qt::Key_W, &bench, &Workbench::closeProject);
    close->setEnabled(false);
    QObject::connect(&bench, &Workbench::readinessChanged, close,
                     [close, &bench] { close->setEnabled(bench.hasData()); });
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
    QObject::connect(&bench.data, &DataState::closed, needProject,
                     [needProject] { needProject->setEnabled(false); });
    file->addSeparator();
    add(tr("&Follow a run…"), {}, askForRunToFollow);
    add(tr("Open a &model…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, askForModel);
    QAction* save = add(tr("&Save model as…"), QKeySequence::Save, askWhereToSaveModel);
    QAction* exporting = add(tr("E&xport the model…"), Qt::CTRL | Qt::Key_E, askHowToExportModel);
    const auto followModel = [save, exporting, &model = bench.model] {
        save->setEnabled(model.task().has_value());
        exporting->setEnabled(model.classifier() != nullptr);
    };
    QObject::connect(&bench.model, &ModelState::modelChanged, file, followModel);
    followModel();
    QAction* names = file->addAction(tr("Put file &names in reports"));
    names->setObjectName("namesInReports");
    names->setCheckable(true);
    QObject::connect(names, &QAction::toggled, &bench,
                     [&bench](bool on) { bench.reportNames = on ? FileNames::Shown : FileNames::Hidden; });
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

void addViewMenu(MainWindow& window, Workbench& bench, Rail& rail) {
    QMenu* view = window.menuBar()->addMenu(tr("&View"));
    for (int i = 0; i < rail.count(); ++i) {
        QAction* action = view->addAction({}, &rail, [&rail, i] { rail.setCurrentRow(i); });
        const auto follow = [action, &rail, i] {
            action->setText(rail.item(i)->text());
            action->setVisible(!rail.isRowHidden(i));
            action->setShortcut(Qt::CTRL | rail.keyOf(i));
        };
        QObject::connect(&bench, &Workbench::recipeChanged, action, follow); // after the rail has followed
        follow();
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
    addViewMenu(window, bench, rail);
    window.menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Pupil"), &window, [&window] {
        QMessageBox::about(
            &window, tr("About Pupil"),
            fill(tr("Pupil %1 trains models on pictures and tables.\n\nIt is free software under the "
                    "GNU General Public License, "
                    "version 3 or later, and comes with no warranty. It is built on Qt, "
                    "LibTorch, OpenCV and QCustomPlot."),
                 PUPIL_VERSION));
    });
}

} // namespace pupil::ui
