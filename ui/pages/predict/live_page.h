#pragma once

#include "ui/app/state/live_state.h"
#include "ui/pages/predict/correction.h"
#include "ui/widgets/page.h"

namespace pupil::ui {

/// Images as they come: from a camera or a video, or into a folder.
class LivePage : public Page {
    Q_OBJECT

public:
    LivePage(LiveState& live, DataState& state, ModelState& model, TrainingState& training);
};

[[nodiscard]] QWidget* cameraView(LiveState& live, DataState& state,
                                  Correction* correction); ///< It takes that.
[[nodiscard]] QWidget* watchView(LiveState& live, ModelState& model, QPushButton* toTrain); ///< Likewise.

} // namespace pupil::ui
