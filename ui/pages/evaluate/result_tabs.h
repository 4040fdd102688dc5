#pragma once

#include "ui/app/state/review_state.h"

// The tabs of the Evaluate page. Each follows the review, and a click in it picks some of its images.

class QWidget;

namespace pupil::ui {

class ExportState;

/// For a model that looks for one class.
[[nodiscard]] QWidget* alarmTab(ReviewState& state, ModelState& model, ExportState& exports);
[[nodiscard]] QWidget* matrixTab(ReviewState& state);
[[nodiscard]] QWidget* mistakesTab(ReviewState& state);
[[nodiscard]] QWidget* classesTab(ReviewState& state, ModelState& model);
[[nodiscard]] QWidget* curvesTab(ReviewState& state);
[[nodiscard]] QWidget* calibrationTab(ReviewState& state, ModelState& model);
[[nodiscard]] QWidget* decisionTab(ReviewState& state, ModelState& model);
[[nodiscard]] QWidget* groupsTab(ReviewState& state);
[[nodiscard]] QWidget* mapTab(ReviewState& state);
[[nodiscard]] QWidget* regressionTab(ReviewState& state);

/// Calls `refresh` with each new review while `tab` is in view, and when it comes into view.
void followReview(ReviewState& state, QWidget* tab, const std::function<void(const Review&)>& refresh);

} // namespace pupil::ui
