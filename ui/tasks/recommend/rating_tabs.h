#pragma once

// Questions to a model of ratings. Each tab follows the model in use.

#include "ui/app/state/model_state.h"

class QWidget;

namespace pupil::ui {

[[nodiscard]] QWidget* recommendationsTab(ModelState& model);
[[nodiscard]] QWidget* similarItemsTab(ModelState& model);
[[nodiscard]] QWidget* biasesTab(ModelState& model);

} // namespace pupil::ui
