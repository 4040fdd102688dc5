#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

/// Pictures as they come: from a camera or a video, or into a folder.
class LivePage : public Page {
    Q_OBJECT

public:
    explicit LivePage(Workbench& bench);
};

[[nodiscard]] QWidget* cameraView(Workbench& bench);
[[nodiscard]] QWidget* watchView(Workbench& bench);

} // namespace pupil::ui
