#pragma once

// Evaluate and Predict for a model whose task has no pages of its own, and which is no Classifier.

#include "ui/tasks/task_ui.h"

class QTabWidget;

namespace pupil {
struct Evaluation;
}

namespace pupil::ui {

void addTabsOf(const Evaluation& evaluation, QTabWidget& tabs); ///< One for each of its tables and sections.

/// Its Evaluation: on the validation part of its run's data, or on data that is dropped or chosen.
[[nodiscard]] QWidget* genericEvaluatePage(Messenger& messenger, ModelState& model, ExportState& exports);
/// The lines of its Summary, for files that are dropped or chosen.
[[nodiscard]] QWidget* genericPredictPage(ModelState& model);

} // namespace pupil::ui
