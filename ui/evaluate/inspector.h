#pragma once

#include "ui/state/workbench.h"

#include <QDialog>

namespace pupil::ui {

class PictureGrid;

/// A window that questions the model about a grid's current picture. It deletes itself when closed.
class Inspector : public QDialog {
    Q_OBJECT
public:
    Inspector(Workbench& bench, PictureGrid& grid, QWidget* parent);

private:
    QString m_file;
};

} // namespace pupil::ui
