#pragma once

// The tabs of the Evaluate page. Each follows the review, and a click in it picks some of its pictures.

#include "ui/state/workbench.h"

class QWidget;

namespace pupil::ui {

[[nodiscard]] QWidget* matrixTab(ReviewState& state);
[[nodiscard]] QWidget* mistakesTab(ReviewState& state);
[[nodiscard]] QWidget* classesTab(Workbench& bench);
[[nodiscard]] QWidget* curvesTab(ReviewState& state);
[[nodiscard]] QWidget* calibrationTab(Workbench& bench);
[[nodiscard]] QWidget* decisionTab(Workbench& bench);
[[nodiscard]] QWidget* groupsTab(ReviewState& state);
[[nodiscard]] QWidget* mapTab(ReviewState& state);
[[nodiscard]] QWidget* answersTab(ReviewState& state); ///< For numbers.

/// Calls `refresh` with each new review while `tab` is in view, and when it comes into view.
void followReview(ReviewState& state, QWidget* tab, const std::function<void(const Review&)>& refresh);

} // namespace pupil::ui
