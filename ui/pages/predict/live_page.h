#pragma once

#include "ui/app/state/live_state.h"
#include "ui/widgets/page.h"

namespace pupil::ui {

/// Images as they come: from a camera or a video, or into a folder.
class LivePage : public Page {
    Q_OBJECT

public:
    LivePage(LiveState& live, DataState& state, ModelState& model);
};

[[nodiscard]] QWidget* cameraView(LiveState& live, DataState& state);
[[nodiscard]] QWidget* watchView(LiveState& live, ModelState& model);

} // namespace pupil::ui
