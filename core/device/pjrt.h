#pragma once

// The first device of a PJRT plug-in, which is how TPUs and other XLA devices are reached. The plug-in is
// loaded on first use. Running out of its memory throws std::bad_alloc, and any other failure an Error.

#include "core/device/device.h"

#include <functional>
#include <span>

namespace pupil::pjrt {

[[nodiscard]] bool isBuilt();
[[nodiscard]] inline QString pluginPath() {
    return qEnvironmentVariable("PUPIL_XLA_PLUGIN", qEnvironmentVariable("TPU_LIBRARY_PATH"));
}
[[nodiscard]] QString platform();
[[nodiscard]] Version version(); ///< Of the interface.

using Arrays = std::vector<std::span<float>>;
using Executable = std::function<void(const Arrays& arguments, const Arrays& results)>;

/// StableHLO whose arguments and results are all flat arrays of floats.
[[nodiscard]] Executable compile(std::string program);

} // namespace pupil::pjrt
