#pragma once

#include "ui/canvas/image_view.h"

namespace pupil::ui {

/// What goes under any ImageView: its contrast, its zoom, and the values of the pixel under the pointer.
[[nodiscard]] QWidget* canvasBar(ImageView& view);

} // namespace pupil::ui
