#pragma once

#include "core/task/settings.h"

namespace pupil {

/// For the drawn sample: from scratch, so that it needs no network, and small, so that it takes a minute.
[[nodiscard]] Settings sampleSettings();

} // namespace pupil
