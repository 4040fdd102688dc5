#pragma once

#include "ui/app/state/device_state.h"
#include "ui/app/state/project_state.h"

#include <QStatusBar>

namespace pupil::ui {

/// The device, and each running job with its progress and a way to stop it, whatever the page.
class StatusBar : public QStatusBar {
    Q_OBJECT
public:
    StatusBar(ProjectState& project, DataState& state, DeviceState& devices);

    void watch(JobRunner& runner, const std::function<void()>& stop);
};

} // namespace pupil::ui
