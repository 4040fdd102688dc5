#pragma once

#include "ui/state/workbench.h"

#include <QDialog>

namespace pupil::ui {

class ProbePicture;

/// Lets the user draw the region that is used of every picture. It deletes itself when closed.
class RegionDialog : public QDialog {
    Q_OBJECT

public:
    RegionDialog(Workbench& bench, QWidget* parent);

private:
    void showAnother();

    Dataset m_dataset;
    ProbePicture* m_picture;
    std::uint64_t m_shown = 0;
};

} // namespace pupil::ui
