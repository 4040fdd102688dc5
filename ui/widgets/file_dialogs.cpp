#include "ui/widgets/file_dialogs.h"

#include "ui/label/table_dialog.h"
#include "ui/predict/export_dialog.h"

namespace pupil::ui {
namespace {

QString tensorFilter() {
    return tr("Models and weights (*.safetensors)");
}

QString projectFilter() {
    return tr("Pupil projects (*.pupil)");
}

} // namespace

QPushButton* askingButton(QPushButton* button, Workbench& bench, void (*ask)(Workbench&, QWidget*)) {
    QObject::connect(button, &QPushButton::clicked, &bench,
                     [button, &bench, ask] { ask(bench, button->window()); });
    return button;
}

QString askWhereToSave(const QString& title, const QString& suggestion, const QString& filter,
                       QWidget* parent, QFileDialog::Options options) {
    QFileDialog dialog(parent, title, QDir::home().filePath(suggestion), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOptions(options);
    dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().first() : QString();
}

void askForFolder(Workbench& bench, QWidget* parent) {
    const QString folder =
        QFileDialog::getExistingDirectory(parent, tr("Open a folder of pictures"), bench.data.folder());
    if (!folder.isEmpty()) {
        bench.open(folder);
    }
}

void askForRunToFollow(Workbench& bench, QWidget* parent) {
    if (const QString folder = QFileDialog::getExistingDirectory(parent, tr("Choose the folder of a run"));
        !folder.isEmpty()) {
        bench.follow(folder);
    }
}

void askForProject(Workbench& bench, QWidget* parent) {
    if (const QString path =
            QFileDialog::getOpenFileName(parent, tr("Open a project"), bench.data.folder(), projectFilter());
        !path.isEmpty()) {
        bench.open(path);
    }
}

void askForPicturesToAdd(Workbench& bench, QWidget* parent) {
    if (const QStringList paths = QFileDialog::getOpenFileNames(parent, tr("Add pictures or zips"));
        !paths.isEmpty()) {
        bench.data.add({.paths = paths});
    }
}

void askWherePicturesAre(Workbench& bench, QWidget* parent) {
    if (const QString folder =
            QFileDialog::getExistingDirectory(parent, tr("Where are the project's pictures now?"));
        !folder.isEmpty()) {
        bench.data.scan(folder);
    }
}

void askWhereToSaveProject(Workbench& bench, QWidget* parent) {
    const QString path = askWhereToSave(tr("Save the project under a new name"),
                                        QDir(bench.data.folder()).dirName() + ".pupil", projectFilter(),
                                        parent, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty()) {
        bench.data.saveAs(path);
    }
}

QString askForTableFile(const QString& title, const QString& near, QWidget* parent) {
    return QFileDialog::getOpenFileName(parent, title, near, tr("Tables (*.csv *.tsv *.txt);;All files (*)"));
}

void askForTableToLearn(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTableFile(tr("Open a table or ratings"), bench.table.path(), parent);
        !path.isEmpty()) {
        bench.table.open(path);
        Q_EMIT bench.pageWanted(Workbench::Page::Data);
    }
}

void askForTable(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTableFile(tr("Import labels"), bench.data.folder(), parent);
        !path.isEmpty()) {
        (new TableDialog(bench, path, parent))->open();
    }
}

void askWhereToExportTable(Workbench& bench, QWidget* parent) {
    if (const QString path =
            askWhereToSave(tr("Export the labels"), "labels.csv", tr("Tables (*.csv)"), parent);
        !path.isEmpty()) {
        bench.exportTable(path);
    }
}

void askWhereToExportFolders(Workbench& bench, QWidget* parent) {
    if (const QString folder =
            QFileDialog::getExistingDirectory(parent, tr("Choose an empty folder for the copy"));
        !folder.isEmpty()) {
        bench.exportFolders(folder);
    }
}

void askForModel(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTensorFile(tr("Open a model"), parent); !path.isEmpty()) {
        bench.openModel(path);
    }
}

void askWhereToSaveModel(Workbench& bench, QWidget* parent) {
    if (const QString path =
            askWhereToSave(tr("Save the model"), "model.safetensors", tensorFilter(), parent);
        !path.isEmpty()) {
        bench.model.saveAs(path);
        Q_EMIT bench.pageWanted(Workbench::Page::Predict);
    }
}

void askForPicturesToPredict(Workbench& bench, QWidget* parent) {
    if (const QStringList paths = QFileDialog::getOpenFileNames(parent, tr("Choose pictures"));
        !paths.isEmpty()) {
        bench.model.predict(paths);
    }
}

QString askForTensorFile(const QString& title, QWidget* parent) {
    return QFileDialog::getOpenFileName(parent, title, {}, tensorFilter());
}

void askHowToExportModel(Workbench& bench, QWidget* parent) {
    if (const Classifier* classifier = bench.model.classifier()) {
        (new ExportDialog(*classifier, parent))->open();
    }
}

void askWhereToSaveAnswers(Workbench& bench, QWidget* parent) {
    if (const QString path =
            askWhereToSave(tr("Save the answers"), "answers.csv", tr("Tables (*.csv)"), parent);
        !path.isEmpty()) {
        bench.model.tableModel() != nullptr ? bench.exportRowAnswers(path) : bench.exportAnswers(path);
    }
}

void askWhereToSortPictures(Workbench& bench, QWidget* parent) {
    if (const QString folder =
            QFileDialog::getExistingDirectory(parent, tr("Choose an empty folder for the copy"));
        !folder.isEmpty()) {
        bench.sortAnswers(folder);
    }
}

void askForFolderToEvaluate(Workbench& bench, QWidget* parent) {
    if (const QString folder =
            QFileDialog::getExistingDirectory(parent, tr("Choose a folder of labelled pictures"));
        !folder.isEmpty()) {
        bench.review.choose(folder);
    }
}

QString askWhereToSaveReport(QWidget* parent) {
    return askWhereToSave(tr("Save the report"), "report.html", tr("Web pages (*.html)"), parent);
}

} // namespace pupil::ui
