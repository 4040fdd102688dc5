#pragma once

#include "tests/support/window_driver.h"

namespace pupil::test {

/// Goes to each step and each of its tabs, with what is folded opened, and calls `look` with a name for it.
void tour(WindowDriver& app, const std::function<void(const QString& view)>& look);

/// The same with nothing open, and then with a small project of each kind and its model.
void tourEveryKind(WindowDriver& app, const std::function<void(const QString& view)>& look);

} // namespace pupil::test
