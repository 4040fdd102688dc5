// Training and resuming, with the run listed in its project.
#pragma once

#include "core/runs/train.h"

namespace pupil {

class DataSource;
class Project;

/// Saves the split, so that no later edit can move an image out of training. Returns what trainModel() takes
/// as the project: its file, if that is being saved.
[[nodiscard]] QString prepareForRun(Project& project);
/// Lists a finished run in the project, unless its model could not be saved.
void recordRun(Project& project, const TrainingResult& result);

// These two throw the result's saveError.

/// For a plan that was made from the source's data.
[[nodiscard]] TrainingResult trainAndRecord(DataSource& source, const Plan& plan, const QString& runPath,
                                            const EventSink& sink);
/// As resumeRun(). If the run's project cannot list it, the sink gets a notice.
[[nodiscard]] TrainingResult resumeAndRecord(const QString& runPath, Job& job, const EventSink& sink,
                                             const QJsonObject& changes = {});

} // namespace pupil
