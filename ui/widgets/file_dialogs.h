#pragma once

// The menu and the pages' buttons ask for files in the same way.

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

void askForFolder(Workbench& bench, QWidget* parent);
void askForProject(Workbench& bench, QWidget* parent);
void askForPicturesToAdd(Workbench& bench, QWidget* parent);
void askWherePicturesAre(Workbench& bench, QWidget* parent);
void askWhereToSaveProject(Workbench& bench, QWidget* parent);
void askForTable(Workbench& bench, QWidget* parent);
void askWhereToExportTable(Workbench& bench, QWidget* parent);
void askWhereToExportFolders(Workbench& bench, QWidget* parent);
void askForModel(Workbench& bench, QWidget* parent);
void askWhereToSaveModel(Workbench& bench, QWidget* parent);
void askForPicturesToPredict(Workbench& bench, QWidget* parent);
[[nodiscard]] QString askForTensorFile(const QString& title, QWidget* parent); ///< Empty if the user cancels.

} // namespace pupil::ui
