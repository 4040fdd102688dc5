#pragma once

namespace pupil {

void registerBuiltInTasks(); ///< Every program calls it first. A second call does nothing.

} // namespace pupil
