#pragma once

#include "ui/app/state/project_state.h"

#include <QDialog>

namespace pupil::ui {

class ExplainedImage;

/// Lets the user draw the region that is used of every image. It deletes itself when closed.
class RegionDialog : public QDialog {
    Q_OBJECT

public:
    RegionDialog(ProjectState& project, const DataState& state, QWidget* parent);

private:
    void showAnother();

    Dataset m_dataset;
    ExplainedImage* m_image;
    std::uint64_t m_shown = 0;
};

} // namespace pupil::ui
