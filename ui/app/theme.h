#pragma once

#include <Qt>

namespace pupil::ui {

/// Sets the application's style, icon and colours, and keeps the colours in step with the system's.
void installTheme();

/// The user's choice, which is remembered. Unknown follows the system.
void chooseColourScheme(Qt::ColorScheme scheme);
[[nodiscard]] Qt::ColorScheme chosenColourScheme();

} // namespace pupil::ui
