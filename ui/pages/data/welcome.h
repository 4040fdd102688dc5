#pragma once

class QWidget;

namespace pupil::ui {

class ProjectState;
class StorageState;

/// What the Data page shows while nothing is open: the ways to begin.
[[nodiscard]] QWidget* welcomeView(ProjectState& project, StorageState& storage);

} // namespace pupil::ui
