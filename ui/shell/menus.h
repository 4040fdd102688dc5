#pragma once

#include "ui/state/workbench.h"

namespace pupil::ui {

class MainWindow;
class Rail;

void fillMenus(MainWindow& window, Workbench& bench, Rail& rail);

} // namespace pupil::ui
