#pragma once

#include "core/distributed/process_group.h"

#include <functional>

namespace pupil {

/// The first worker, or a process with no process group, calls `command`, which returns an exit status. The
/// others help it with whatever it shares out through its jobs. A failure ends them all.
[[nodiscard]] int runInProcessGroup(ProcessGroup* processGroup, const std::function<int()>& command);

} // namespace pupil
