#pragma once

#include "core/team/team.h"

#include <functional>

namespace pupil {

/// The first worker, or a process with no team, calls `command`, which returns an exit status. The others
/// help it with whatever it shares out through its jobs. A failure ends them all.
[[nodiscard]] int runInTeam(Team* team, const std::function<int()>& command);

} // namespace pupil
