#include "ui/widgets/file_dialogs.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/job.h"
#include "core/output/overwrite.h"

#include <QMessageBox>

namespace pupil::ui {
namespace {

constexpr const char* guardProperty = "saveGuard";

struct SaveGuard {
    std::function<QStringList()> files = [] { return QStringList(); };
    TextUse refuse = [](const QString& /*message*/) {};
};

SaveGuard guardOf(const QWidget* widget) {
    while (widget != nullptr && !widget->property(guardProperty).isValid()) {
        widget = widget->parentWidget();
    }
    return widget == nullptr ? SaveGuard() : widget->property(guardProperty).value<SaveGuard>();
}

QString tensorFilter() {
    return tr("Models and weights (*.safetensors)");
}

} // namespace

void guardSavesIn(QWidget& window, std::function<QStringList()> files, TextUse refuse) {
    window.setProperty(guardProperty, QVariant::fromValue(
                                          SaveGuard{.files = std::move(files), .refuse = std::move(refuse)}));
}

QStringList filesInUse(const QWidget* widget) {
    return guardOf(widget).files();
}

QPushButton* askingButton(QPushButton* button, const PathQuestion& ask, const TextUse& use) {
    QObject::connect(button, &QPushButton::clicked, button, [button, ask, use] {
        if (const QString path = ask(button->window()); !path.isEmpty()) {
            use(path);
        }
    });
    return button;
}

QString askForImageFolder(const QString& near, QWidget* parent) {
    return QFileDialog::getExistingDirectory(parent, tr("Open a folder of images"), near);
}

QString askForFolderToCopyTo(QWidget* parent) {
    return QFileDialog::getExistingDirectory(parent, tr("Choose an empty folder for the copy"));
}

QString askForTensorFile(const QString& title, QWidget* parent) {
    return QFileDialog::getOpenFileName(parent, title, {}, tensorFilter());
}

QString askForModel(QWidget* parent) {
    return askForTensorFile(tr("Open a model"), parent);
}

QString askForTableFile(const QString& title, const QString& near, QWidget* parent) {
    return QFileDialog::getOpenFileName(
        parent, title, near, tr("Tabular data (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls);;All files (*)"));
}

QString askForTabularData(const QString& near, QWidget* parent) {
    return askForTableFile(tr("Open tabular data or ratings"), near, parent);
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

/// The dialog's own question stands for --overwrite. What nothing may replace is refused all the same.
QString askWhereToWrite(const QString& title, const QString& suggestion, const QString& filter,
                        QWidget* parent) {
    const QString path = askWhereToSave(title, suggestion, filter, parent);
    try {
        Job job;
        requireUnprotected(path.isEmpty() ? QStringList() : QStringList{path}, filesInUse(parent), job);
        return path;
    } catch (const Error& error) {
        guardOf(parent).refuse(error.message());
        return {};
    }
}

QString askWhereToSaveModel(QWidget* parent) {
    return askWhereToWrite(tr("Save the model"), "model.safetensors", tensorFilter(), parent);
}

QString askWhereToSaveLabels(QWidget* parent) {
    return askWhereToWrite(tr("Export the labels"), "labels.csv", tr("Label files (*.csv)"), parent);
}

QString askWhereToSavePredictions(QWidget* parent) {
    return askWhereToWrite(tr("Save the predictions"), "answers.csv", tr("CSV files (*.csv)"), parent);
}

QString askWhereToSaveReport(QWidget* parent) {
    return askWhereToWrite(tr("Save the report"), "report.html", tr("Web pages (*.html)"), parent);
}

} // namespace pupil::ui
