#include "core/api/project_runs.h"

#include "core/runs/catalogue.h"
#include "core/task/data_source.h"

namespace pupil {
namespace {

TrainingResult requireSaved(TrainingResult result) {
    if (result.saveError) {
        throw Error(*result.saveError);
    }
    return result;
}

} // namespace

QString prepareForRun(Project& project) {
    project.settle();
    return project.runsFolder().isEmpty() ? QString() : project.file();
}

void recordRun(Project& project, const TrainingResult& result) {
    if (!result.saveError) {
        project.recordRun(result.modelPath);
    }
}

TrainingResult trainAndRecord(DataSource& source, const Plan& plan, const QString& runPath,
                              const EventSink& sink) {
    Project* project = source.openedProject();
    const QString file = project != nullptr ? prepareForRun(*project) : QString();
    TrainingResult result = requireSaved(trainModel(plan, runPath, source.job(), sink, file));
    if (project != nullptr) {
        recordRun(*project, result);
    }
    return result;
}

TrainingResult resumeAndRecord(const QString& runPath, Job& job, const EventSink& sink,
                               const QJsonObject& changes) {
    const RunInfo before = readRun(runPath);
    TrainingResult result = requireSaved(resumeRun(runPath, job, sink, changes));
    try {
        if (before.state != RunState::Finished && !before.record.project.isEmpty()) {
            Project project(before.record.project, Project::Access::Edit, job);
            recordRun(project, result);
        }
    } catch (const Error& error) {
        sink(NoticeEvent{
            fill(tr("The run is finished, but was not added to its project's list. %1"), error.message())});
    }
    return result;
}

} // namespace pupil
