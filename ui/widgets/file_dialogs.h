#pragma once

// The menu and the pages' buttons ask for files in the same way.

#include "ui/state/workbench.h"

#include <QFileDialog>
#include <QPushButton>

namespace pupil::ui {

/// Lets the widgets in a window find what is open, so that nothing that they save replaces it.
void guardSavesIn(QWidget& window, Workbench& bench);
[[nodiscard]] QStringList
filesInUse(const QWidget* widget); ///< In its window: the inputs of requireUnprotected().

/// Makes the button call one of these.
QPushButton* askingButton(QPushButton* button, Workbench& bench, void (*ask)(Workbench&, QWidget*));

void askForFolder(Workbench& bench, QWidget* parent);
void askForProject(Workbench& bench, QWidget* parent);
void askForTableToLearn(Workbench& bench, QWidget* parent);
void askForPicturesToAdd(Workbench& bench, QWidget* parent);
void askWherePicturesAre(Workbench& bench, QWidget* parent);
void askWhereToSaveProject(Workbench& bench, QWidget* parent);
void askForTable(Workbench& bench, QWidget* parent);
void askWhereToExportTable(Workbench& bench, QWidget* parent);
void askWhereToExportFolders(Workbench& bench, QWidget* parent);
void askForRunToFollow(Workbench& bench, QWidget* parent);
void askForModel(Workbench& bench, QWidget* parent);
void askWhereToSaveModel(Workbench& bench, QWidget* parent);
void askForPicturesToPredict(Workbench& bench, QWidget* parent);
void askHowToExportModel(Workbench& bench, QWidget* parent);
void askWhereToSaveAnswers(Workbench& bench, QWidget* parent);
void askWhereToSortPictures(Workbench& bench, QWidget* parent);
void askForFolderToEvaluate(Workbench& bench, QWidget* parent);

// These give an empty text if the user cancels.
[[nodiscard]] QString askForTensorFile(const QString& title, QWidget* parent);
[[nodiscard]] QString askForTableFile(const QString& title, const QString& near, QWidget* parent);
[[nodiscard]] QString askWhereToSaveReport(QWidget* parent);
/// The suggestion's extension is added to a name that has none. The caller checks that the file may go.
[[nodiscard]] QString askWhereToSave(const QString& title, const QString& suggestion, const QString& filter,
                                     QWidget* parent, QFileDialog::Options options = {});

} // namespace pupil::ui
