#pragma once

// The settings that say where a run is done.

#include "ui/widgets/config_form.h"

namespace pupil::ui {

void addDeviceSetting(ConfigForm& form, Workbench& bench);
void addExpertMachineSettings(ConfigForm& form);

} // namespace pupil::ui
