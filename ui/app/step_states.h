#pragma once

#include "ui/app/rail.h"
#include "ui/app/workbench.h"

namespace pupil::ui {

/// Keeps the few words under each step of the rail true.
void showStepStates(Rail& rail, Workbench& bench);

} // namespace pupil::ui
