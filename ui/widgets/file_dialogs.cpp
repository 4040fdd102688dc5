#include "ui/widgets/file_dialogs.h"

#include "core/export/overwrite.h"
#include "ui/label/table_dialog.h"
#include "ui/predict/export_dialog.h"

#include <QMessageBox>

namespace pupil::ui {
namespace {

constexpr const char* benchProperty = "workbench";

QString tensorFilter() {
    return tr("Models and weights (*.safetensors)");
}

QString projectFilter() {
    return tr("Pupil projects (*.pupil)");
}

Workbench* benchOf(const QWidget* widget) {
    while (widget != nullptr && !widget->property(benchProperty).isValid()) {
        widget = widget->parentWidget();
    }
    return widget == nullptr ? nullptr : widget->property(benchProperty).value<Workbench*>();
}

/// The dialog's own question stands for --overwrite. What nothing may replace is refused all the same.
QString askWhereToWrite(const QString& title, const QString& suggestion, const QString& filter,
                        QWidget* parent) {
    const QString path = askWhereToSave(title, suggestion, filter, parent);
    try {
        Job job;
        requireUnprotected(path.isEmpty() ? QStringList() : QStringList{path}, filesInUse(parent), job);
        return path;
    } catch (const Error& error) {
        if (Workbench* bench = benchOf(parent)) {
            Q_EMIT bench->data.refused(error.message());
        }
        return {};
    }
}

} // namespace

QPushButton* askingButton(QPushButton* button, Workbench& bench, void (*ask)(Workbench&, QWidget*)) {
    QObject::connect(button, &QPushButton::clicked, &bench,
                     [button, &bench, ask] { ask(bench, button->window()); });
    return button;
}

void guardSavesIn(QWidget& window, Workbench& bench) {
    window.setProperty(benchProperty, QVariant::fromValue(&bench));
}

QStringList filesInUse(const QWidget* widget) {
    const Workbench* bench = benchOf(widget);
    if (bench == nullptr) {
        return {};
    }
    const SheetPointer& predicted = bench->model.rowAnswers().sheet;
    QStringList files{bench->data.folder(),
                      bench->table.path(),
                      bench->table.view().choices.titles,
                      bench->review.folder(),
                      bench->training.config().weights,
                      bench->model.path(),
                      predicted ? predicted->path : QString()};
    files.removeAll({});
    return files + bench->model.predictedPaths();
}

QString askWhereToSave(const QString& title, const QString& suggestion, const QString& filter,
                       QWidget* parent, QFileDialog::Options options) {
    QFileDialog dialog(parent, title, QDir::home().filePath(suggestion), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOptions(options);
    const QString chosen = dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().first() : QString();
    if (chosen.isEmpty() || !QFileInfo(chosen).suffix().isEmpty()) {
        return chosen;
    }
    // With a default suffix, some systems' dialogs would ask about the name as it was typed.
    const QString path = chosen + u'.' + QFileInfo(suggestion).suffix();
    const bool isAgreed =
        !QFile::exists(path) || options.testFlag(QFileDialog::DontConfirmOverwrite) ||
        QMessageBox::question(
            parent, title,
            fill(tr("%1 already exists. Do you want to replace it?"), QFileInfo(path).fileName()),
            QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes;
    return isAgreed ? path : QString();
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
    return QFileDialog::getOpenFileName(parent, title, near,
                                        tr("Tables (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls);;All files (*)"));
}

void askForTableToLearn(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTableFile(tr("Open a table or ratings"), bench.table.path(), parent);
        !path.isEmpty()) {
        bench.table.open(path);
        Q_EMIT bench.pageWanted(Workbench::Page::Data);
    }
}

void askForTable(Workbench& bench, QWidget* parent) {
    const QStringList paths = QFileDialog::getOpenFileNames(
        parent, tr("Import labels"), bench.data.folder(),
        tr("Label files (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.json *.jsonl *.xml);;All files (*)"));
    if (!paths.isEmpty()) {
        (new TableDialog(bench, paths, parent))->open();
    }
}

void askWhereToExportTable(Workbench& bench, QWidget* parent) {
    if (const QString path =
            askWhereToWrite(tr("Export the labels"), "labels.csv", tr("Tables (*.csv)"), parent);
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
            askWhereToWrite(tr("Save the model"), "model.safetensors", tensorFilter(), parent);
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
            askWhereToWrite(tr("Save the answers"), "answers.csv", tr("Tables (*.csv)"), parent);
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
    return askWhereToWrite(tr("Save the report"), "report.html", tr("Web pages (*.html)"), parent);
}

} // namespace pupil::ui
