#pragma once

#include "core/distributed/process_group.h"

#include <QProcessEnvironment>

namespace pupil {

/// The command that runs pupil-cli with these arguments as so many workers on this machine.
/// Throws an Error for far more workers than there are cores.
[[nodiscard]] QStringList workerCommand(int workers, const QStringList& arguments);
void requireRoomFor(int workers);
[[nodiscard]] bool hasMpi();
/// How many processes a launcher has started, of which this is one.
[[nodiscard]] int launchedWorkers(const QProcessEnvironment& environment, bool hasTerminal);

/// The process group that mpirun or srun has started this process into, or null if it is alone.
[[nodiscard]] std::unique_ptr<ProcessGroup> joinProcessGroup();

} // namespace pupil
