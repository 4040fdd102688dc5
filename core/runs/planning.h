#pragma once

#include "core/task/plan.h"
#include "core/training/events.h"

namespace pupil {

/// Finds the device, has the task decide what is open, and fits the run to the machine. Throws an Error if
/// the data, the settings or the machine rule the run out.
[[nodiscard]] Plan makePlan(const DataPointer& data, const Settings& settings, Job& job);

/// The same plan, after the search that an open one awaits. See TaskDefinition::search().
[[nodiscard]] Plan settled(const Plan& plan, double began, Job& job, const EventSink& sink);
/// A stored plan for this machine and these settings of it. It changes nothing that the run does.
[[nodiscard]] Plan placePlan(Plan plan, const MachineSettings& machine, Job& job);

/// With its data and its settings. A run that has stored none, as a queued one has not, is planned from
/// those, without looking at the machine.
[[nodiscard]] Plan readPlan(const QString& runPath, Job& job);

/// Splits the batches if they would not fit the memory of each worker, and says so. A GPU that runs out of
/// memory throws, but the system kills a process that fills its main memory.
void fitInto(qint64 bytes, Plan& plan);

} // namespace pupil
