#pragma once

#include <QString>

#include <functional>

class QWidget;

namespace pupil::ui {

class ModelState;

/// What the model in use is and where it is saved, above the buttons to open and save one. `describe` is
/// called whenever the model changes, and gives an empty text if there is none or it is another page's.
[[nodiscard]] QWidget* modelPanel(ModelState& model, const std::function<QString()>& describe,
                                  QWidget* extraButton = nullptr);

} // namespace pupil::ui
