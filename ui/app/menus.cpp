#include "ui/app/menus.h"

#include "ui/app/main_window.h"
#include "ui/app/rail.h"
#include "ui/app/state/recent_projects.h"
#include "ui/app/theme.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/parts.h"

#include <QActionGroup>
#include <QDir>
#include <QMenuBar>
#include <QMessageBox>

namespace pupil::ui {
namespace {

void addRecentMenu(QMenu* file, ProjectState& project) {
    QMenu* menu = named("recentMenu", file->addMenu(tr("Open a &recent project")));
    const auto refresh = [menu, &project] {
        menu->clear();
        for (const QString& path : recentProjects()) {
            menu->addAction(menuText(QDir::toNativeSeparators(path)), &project,
                            [&project, path] { project.open(path); });
        }
        menu->setEnabled(!menu->isEmpty());
    };
    QObject::connect(&project, &ProjectState::recentChanged, menu, refresh);
    refresh();
}

/// An action that asks for a path, and passes it on unless the user cancels.
QAction* addAsking(QMenu* menu, const QString& text, const QKeySequence& key, const PathQuestion& ask,
                   const TextUse& use) {
    return menu->addAction(text, key, menu, [=] {
        if (const QString path = ask(menu->parentWidget()->window()); !path.isEmpty()) {
            use(path);
        }
    });
}

PathQuestion folderQuestion(const QString& title) {
    return [title](QWidget* parent) { return QFileDialog::getExistingDirectory(parent, title); };
}

QString projectFilter() {
    return tr("Pupil projects (*.pupil)");
}

void addOpeningActions(QMenu* file, ProjectState& project, DataState& state) {
    const TextUse open = std::bind_front(&ProjectState::open, &project);
    addAsking(
        file, tr("&Open a folder…"), QKeySequence::Open,
        [&state](QWidget* parent) { return askForImageFolder(state.folder(), parent); }, open);
    addAsking(
        file, tr("Open a &project…"), {},
        [&state](QWidget* parent) {
            return QFileDialog::getOpenFileName(parent, tr("Open a project"), state.folder(),
                                                projectFilter());
        },
        open);
    addAsking(
        file, tr("Open ta&bular data or ratings…"), {},
        [&project](QWidget* parent) { return askForTabularData(project.source(), parent); },
        std::bind_front(&ProjectState::openTable, &project));
    addRecentMenu(file, project);
    file->addAction(tr("&Try a sample"), &project, &ProjectState::trySample);
    QAction* close =
        file->addAction(tr("Close the pro&ject"), Qt::CTRL | Qt::Key_W, &project, &ProjectState::close);
    close->setEnabled(false);
    QObject::connect(&project, &ProjectState::readinessChanged, close,
                     [close, &project] { close->setEnabled(project.hasData()); });
}

void addImageActions(QMenu* file, MainWindow& window, DataState& state, ExportState& exports) {
    const auto addImages = [&window, &state] {
        if (const QStringList paths = QFileDialog::getOpenFileNames(&window, tr("Add images or zips"));
            !paths.isEmpty()) {
            state.add({.paths = paths});
        }
    };
    const auto askForNewName = [&state](QWidget* parent) {
        return askWhereToSave(tr("Save the project under a new name"),
                              QDir(state.folder()).dirName() + ".pupil", projectFilter(), parent,
                              QFileDialog::DontConfirmOverwrite);
    };
    const auto importLabels = [&window, &state] {
        window.importLabels(QFileDialog::getOpenFileNames(
            &window, tr("Import labels"), state.folder(),
            tr("Label files (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.json *.jsonl *.xml);;All files (*)")));
    };
    auto* group = new QActionGroup(&window);
    for (QAction* action :
         {file->addAction(tr("Scan &again"), Qt::Key_F5, &state, &DataState::rescan),
          file->addAction(tr("A&dd images…"), &window, addImages),
          addAsking(file, tr("&Locate the images…"), {},
                    folderQuestion(tr("Where are the project's images now?")),
                    std::bind_front(&DataState::scan, &state)),
          addAsking(file, tr("Sa&ve project as…"), {}, askForNewName,
                    std::bind_front(&DataState::saveAs, &state)),
          file->addSeparator(),
          file->addAction(tr("&Import labels…"), Qt::CTRL | Qt::Key_I, &window, importLabels),
          addAsking(file, tr("&Export labels as CSV…"), {}, askWhereToSaveLabels,
                    std::bind_front(&ExportState::exportLabelFile, &exports)),
          addAsking(file, tr("Export a &copy in class folders…"), {}, askForFolderToCopyTo,
                    std::bind_front(&ExportState::exportFolders, &exports))}) {
        group->addAction(action);
    }
    QMenu* boxes = named("exportBoxes", file->addMenu(tr("Export the bo&xes or masks")));
    const auto askForJson = [](QWidget* parent) {
        return askWhereToWrite(tr("Export the boxes or masks"), "annotations.json", tr("COCO JSON (*.json)"),
                               parent);
    };
    addAsking(boxes, tr("As &COCO JSON…"), {}, askForJson,
              std::bind_front(&ExportState::exportBoxes, &exports, BoxFormat::Coco));
    addAsking(boxes, tr("For &YOLO, with the images…"), {}, askForFolderToCopyTo,
              std::bind_front(&ExportState::exportBoxes, &exports, BoxFormat::Yolo));
    addAsking(boxes, tr("As Pascal &VOC, with the images…"), {}, askForFolderToCopyTo,
              std::bind_front(&ExportState::exportBoxes, &exports, BoxFormat::Voc));
    QAction* masks = addAsking(boxes, tr("As a folder of &masks…"), {}, askForFolderToCopyTo,
                               std::bind_front(&ExportState::exportMasks, &exports));
    QObject::connect(boxes, &QMenu::aboutToShow, masks,
                     [masks, &state] { masks->setEnabled(state.dataset().hasMasks()); });
    boxes->setEnabled(false);
    QObject::connect(&state, &DataState::statusChanged, boxes,
                     [boxes, &state] { boxes->setEnabled(state.dataset().hasPlaces()); });
    group->setEnabled(false);
    QObject::connect(&state, &DataState::opened, group, [group] { group->setEnabled(true); });
    QObject::connect(&state, &DataState::closed, group, [group] { group->setEnabled(false); });
}

void addModelMenu(MainWindow& window, Workbench& bench) {
    Messenger& messenger = bench.messenger;
    ModelState& model = bench.model;
    QMenu* menu = window.menuBar()->addMenu(tr("&Model"));
    menu->addAction(tr("&Train"), &window, &MainWindow::train)
        ->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    addAsking(menu, tr("&Follow a run…"), {}, folderQuestion(tr("Choose the folder of a run")),
              std::bind_front(&TrainingState::follow, &bench.training));
    menu->addSeparator();
    addAsking(menu, tr("Open a &model…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, askForModel,
              std::bind_front(&ModelState::openToPredict, &model));
    QAction* save = addAsking(menu, tr("&Save model as…"), QKeySequence::Save, askWhereToSaveModel,
                              [&messenger, &model](const QString& path) {
                                  model.saveAs(path);
                                  messenger.goTo(Step::Predict);
                              });
    QAction* exporting =
        menu->addAction(tr("E&xport the model…"), Qt::CTRL | Qt::Key_E, &window, [&window, &bench] {
            (new ExportDialog(bench.model.current(), QDir(bench.data.folder()).dirName(), &window))->open();
        });
    const auto followModel = [save, exporting, &model] {
        save->setEnabled(model.current() != nullptr);
        exporting->setEnabled(model.current() != nullptr && model.current()->exportsForImages({}));
    };
    QObject::connect(&model, &ModelState::modelChanged, menu, followModel);
    followModel();
}

void addFileMenu(MainWindow& window, Workbench& bench) {
    QMenu* file = window.menuBar()->addMenu(tr("&File"));
    addOpeningActions(file, bench.project, bench.data);
    file->addSeparator();
    addImageActions(file, window, bench.data, bench.exports);
    file->addSeparator();
    QAction* names = named("namesInReports", file->addAction(tr("Put file &names in reports")));
    names->setCheckable(true);
    QObject::connect(names, &QAction::toggled, &window, [&bench](bool on) {
        bench.exports.reportNames = on ? FileNames::Shown : FileNames::Hidden;
    });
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
    edit->addAction(tr("&Paste an image"), QKeySequence::Paste, &window, &MainWindow::paste);
}

void addViewMenu(MainWindow& window, ProjectState& project, Rail& rail) {
    QMenu* view = window.menuBar()->addMenu(tr("&View"));
    for (const Step step : {Step::Data, Step::Augment, Step::Train, Step::Evaluate, Step::Predict,
                            Step::Health, Step::Runs, Step::Live, Step::Settings}) {
        QAction* action = view->addAction({}, &rail, [&rail, step] { rail.setCurrent(step); });
        const auto follow = [action, &rail, step] {
            action->setText(rail.titleOf(step));
            action->setVisible(rail.pages().contains(step));
            action->setShortcut(rail.keyOf(step));
        };
        QObject::connect(&project, &ProjectState::recipeChanged, action,
                         follow); // after the rail has followed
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
    addViewMenu(window, bench.project, rail);
    addModelMenu(window, bench);
    QMenu* help = window.menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Manual"), rail.keyOf(Step::Help), &rail, [&rail] { rail.setCurrent(Step::Help); });
    named("showKeys", help->addAction(tr("&Keys"), Qt::SHIFT | Qt::Key_F1, &window,
                                      [&window] { window.showManual("reference/keys.md"); }));
    help->addAction(tr("&About Pupil"), &window, [&window] {
        QMessageBox::about(
            &window, tr("About Pupil"),
            fill(tr("Pupil %1 trains models on images and tabular data.\n\nIt is free software under the "
                    "GNU General Public License, "
                    "version 3 or later, and comes with no warranty. It is built on Qt, "
                    "LibTorch, OpenCV and QCustomPlot."),
                 PUPIL_VERSION));
    });
}

} // namespace pupil::ui
