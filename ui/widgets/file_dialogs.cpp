#include "ui/widgets/file_dialogs.h"

#include <QFileDialog>

namespace pupil::ui {
namespace {

QString tensorFilter() {
    return tr("Models and weights (*.safetensors)");
}

} // namespace

void askForFolder(Workbench& bench, QWidget* parent) {
    const QString folder =
        QFileDialog::getExistingDirectory(parent, tr("Open a folder of pictures"), bench.data.folder());
    if (!folder.isEmpty()) {
        bench.openFolder(folder);
    }
}

void askForModel(Workbench& bench, QWidget* parent) {
    if (const QString path = askForTensorFile(tr("Open a model"), parent); !path.isEmpty()) {
        bench.openModel(path);
    }
}

void askWhereToSaveModel(Workbench& bench, QWidget* parent) {
    QFileDialog dialog(parent, tr("Save the model"), QDir::home().filePath("model.safetensors"),
                       tensorFilter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("safetensors");
    if (dialog.exec() == QDialog::Accepted) {
        bench.model.saveAs(dialog.selectedFiles().first());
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

} // namespace pupil::ui
