#pragma once

#include "core/runs/subject.h"

namespace pupil {

/// Writes the folder of a run that has not begun, for resumeRun(). It needs neither weights nor a device.
/// Throws an Error, and leaves no run, if the data rules the run out or the folder cannot be written.
void saveQueuedRun(const Subject& subject, TrainingConfig config, const QString& runPath);

} // namespace pupil
