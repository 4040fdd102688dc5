#pragma once

// The settings that say where a run is done.

#include "ui/app/state/device_state.h"
#include "ui/widgets/config_form.h"

namespace pupil::ui {

void addDeviceSetting(ConfigForm& form, DeviceState& state);
void addExpertMachineSettings(ConfigForm& form);

} // namespace pupil::ui
