#pragma once

#include "ui/app/workbench.h"

namespace pupil::ui {

class MainWindow;
class Rail;

void fillMenus(MainWindow& window, Workbench& bench, Rail& rail);

} // namespace pupil::ui
