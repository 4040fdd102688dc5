#pragma once

#include "ui/app/state/assistant_state.h"
#include "ui/app/state/device_state.h"
#include "ui/app/state/export_state.h"
#include "ui/app/state/live_state.h"
#include "ui/app/state/model_keeper.h"
#include "ui/app/state/review_state.h"
#include "ui/app/state/storage_state.h"

namespace pupil::ui {

/// Owns the state objects and connects them. The window hands each page the few that it uses.
struct Workbench {
    Workbench();

    /// Where there is no model yet, makes one of the probe that has been learning from the labels.
    void makeFirstModel();

    Messenger messenger;
    DataState data{messenger};
    TableState table{messenger};
    AssistantState assistant{data};
    DeviceState devices;
    ModelState model{messenger};
    ReviewState review{data, model};
    RunsState runs{messenger, data, table};
    LiveState live{data, model};
    ProjectState project{messenger, data, table}; ///< It hears of new data after those above.
    TrainingState training{messenger, project};
    ExportState exports{messenger, data, model};
    StorageState storage{messenger, project};
    ModelKeeper keeper{messenger, project, training, model, runs};
};

} // namespace pupil::ui
