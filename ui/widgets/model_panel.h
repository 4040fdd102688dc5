#pragma once

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

/// What the model in use is and where it is saved, above the buttons to open, save and export one. `describe`
/// is called whenever that model is of one of the `tasks`.
[[nodiscard]] QWidget* modelPanel(Workbench& bench, const QList<TaskKind>& tasks,
                                  const std::function<QString()>& describe);

} // namespace pupil::ui
