#pragma once

// What the doctor's child processes do. It can crash or hang with the device.

#include "core/device/device.h"

namespace pupil {

/// Runs a family of operators forward and backward, and holds the numbers against the CPU's in doubles.
[[nodiscard]] Check check(const QString& device, Family family, Precision precision);

} // namespace pupil
