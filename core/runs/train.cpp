#include "core/runs/train.h"

#include "core/distributed/process_group.h"
#include "core/runs/catalogue.h"
#include "core/runs/in_process.h"
#include "core/runs/out_of_process.h"
#include "core/runs/planning.h"
#include "core/runs/run_log.h"
#include "core/task/run_files.h"
#include "core/task/task_definition.h"

namespace pupil {
namespace {

TrainingResult resultOfFinished(const RunInfo& run, const Plan& plan, Job& job,
                                const QByteArray& known = {}) {
    const PredictorPointer model = openModel(run.modelPath());
    if (model->task().key() != plan.settings.task) {
        throw foreignModel();
    }
    const RunRecord::Outcome outcome = run.record.outcome.value_or(RunRecord::Outcome());
    Evaluation evaluation = model->validate(*plan.data, known, job);
    if (evaluation.headline.loss == 0) { // of some models, only the trainer can tell
        evaluation.headline.loss = outcome.metrics.loss;
    }
    return {.model = model,
            .evaluation = evaluation,
            .outcome = outcome,
            .fingerprint = run.record.fingerprint,
            .modelPath = run.modelPath(),
            .settings = plan.settings,
            .choices = plan.choices,
            .profile = readLog(run.path).profile};
}

TrainingResult carryOut(const Plan& plan, std::unique_ptr<RunFolder> folder, RunRecord record, Job& job,
                        const EventSink& sink) {
    if (!plan.isOutOfProcess) {
        return trainInProcess(plan, *folder, record, job);
    }
    const QString path = folder->path();
    folder.reset();
    try {
        const auto [outputs, dataWait, modelPath] = trainOutOfProcess(plan, path, job, sink);
        const QString finished = QFileInfo(modelPath).path();
        TrainingResult result = resultOfFinished(
            readRun(finished),
            plan.isOpen || plan.settings.machine.precision == Precision::Auto ? readPlan(finished, job)
                                                                              : plan,
            job, outputs);
        result.dataWait = dataWait;
        return result;
    } catch (const Error& error) {
        if (isRunFolder(path) &&
            readRun(path).state == RunState::Interrupted) { // a process that has crashed has recorded nothing
            record.failure = error.message();
            RunFolder(path, sink).keep(record);
        }
        throw;
    }
}

/// What was decided for the old place is decided anew.
MachineSettings moved(MachineSettings machine, const QJsonObject& changes, const Job& job) {
    if (changes.contains("device")) {
        machine.precision = Precision::Auto;
        machine.microBatch.reset();
    }
    if (machine.workers != (job.processGroup != nullptr ? job.processGroup->place().size
                                                        : changes["workers"].toInt(machine.workers))) {
        machine.threads.reset();
    }
    return withJson(machine, changes);
}

/// Whether the folder has a checkpoint of this very run.
bool hasBegunIn(const QString& runPath, const Plan& plan, const RunRecord& record) try {
    if (!QFile::exists(runPath + run_files::checkpoint) || QFile::exists(runPath + run_files::model)) {
        return false;
    }
    Settings earlier = readSettings(runPath + run_files::config);
    earlier.training.checkpointSeconds = plan.settings.training.checkpointSeconds;
    return readRecord(runPath).fingerprint == record.fingerprint &&
           withoutMachineSettings(toJson(earlier)) == withoutMachineSettings(toJson(plan.settings));
} catch (const Error&) {
    return false;
}

} // namespace

TrainingResult trainModel(const Plan& plan, const QString& runPath, Job& job, const EventSink& sink,
                          const QString& project) {
    const RunRecord record = newRecord(*plan.data, project);
    if (hasBegunIn(runPath, plan, record)) {
        sink(NoticeEvent{tr("This run was interrupted in this folder, and goes on from its checkpoint.")});
        return resumeRun(runPath, job, sink, toJson(plan.settings.machine));
    }
    auto folder = std::make_unique<RunFolder>(runPath, sink);
    folder->begin(plan, record);
    return carryOut(plan, std::move(folder), record, job, sink);
}

TrainingResult trainModel(const DataPointer& data, const Settings& settings, const QString& runPath, Job& job,
                          const EventSink& sink) {
    return trainModel(makePlan(data, settings, job), runPath, job, sink);
}

TrainingResult resumeRun(const QString& runPath, Job& job, const EventSink& sink,
                         const QJsonObject& changes) {
    const RunInfo run = readRun(runPath);
    const Plan stored = readPlan(runPath, job);
    if (run.state == RunState::Finished) {
        return resultOfFinished(run, stored, job);
    }
    auto folder = std::make_unique<RunFolder>(runPath, sink);
    RunRecord record = readRecord(runPath);
    record.failure.clear();
    stored.data->requireUnchanged(job);
    const Plan plan = placePlan(stored, moved(stored.settings.machine, changes, job), job);
    if (plan.settings != stored.settings || !QFile::exists(runPath + run_files::plan)) {
        folder->writePlan(plan);
    }
    folder->keep(record);
    return carryOut(plan, std::move(folder), record, job, sink);
}

TrainingResult followRun(const QString& runPath, Job& job, const EventSink& sink) {
    using namespace std::chrono_literals;
    RunLog log;
    qint64 offset = 0;
    // A run's folder changes hands when its workers start, and is free for a moment.
    const auto grace = [&] { return log.start.device.isEmpty() ? 20.0 : 0.0; };
    double lastSeen = job.seconds();
    RunInfo run;
    do {
        run = readRun(runPath);
        lastSeen = run.state == RunState::Running ? job.seconds() : lastSeen;
        for (const Event& event : readEventsFrom(runPath, offset)) {
            log.add(event);
            sink(event);
        }
        job.report(tr("Following the run"), log.steps.size(),
                   qint64{log.start.epochs} * log.start.stepsPerEpoch);
        std::this_thread::sleep_for(250ms);
    } while (run.state == RunState::Running ||
             (run.state == RunState::Interrupted && job.seconds() < lastSeen + grace()));
    if (run.state != RunState::Finished) {
        throw Error(run.state == RunState::Failed
                        ? run.record.failure
                        : tr("The run was interrupted. Resume it where it was started."),
                    {}, Error::Kind::Failure)
            .about(runPath);
    }
    try {
        return resultOfFinished(run, readPlan(runPath, job), job);
    } catch (const Error& error) {
        throw Error(fill(tr("The run has finished, but cannot be evaluated here. %1"), error.message()),
                    fill(tr("Its model is %1."), run.modelPath()),
                    error.isAboutInput() ? error.kind() : Error::Kind::Missing);
    }
}

RateSearch searchForRate(const DataPointer& data, const Settings& settings, const RateSweep& sweep, Job& job,
                         const EventSink& sink) {
    if (!settings.heeds("lr")) {
        throw Error(tr("This kind of model is fitted in one go, so it has no learning rate."),
                    tr("Simply train it."), Error::Kind::Unsupported);
    }
    // The run as it would be with a rate of 1, so that its phase tells what each layer makes of a rate.
    Settings unit = settings;
    const std::optional<RateRange>& rate = settings.training.rate;
    unit.training.rate = {.low = rate ? rate->low / rate->high : 1, .high = 1};
    unit.training.keep = Keep::Best;
    if (unit.definition().draft(data, unit, job).recipe.totalEpochs() < 2) {
        unit.training.epochs = 2; // so that there is something to search, and to tune on
    }
    const Plan plan = makePlan(data, unit, job);
    return (plan.isOutOfProcess ? findRateOutOfProcess : findRateInProcess)(plan, sweep, job, sink);
}

Settings continuing(const Settings& settings, const QString& runOrModel) {
    const QString model = QFileInfo(runOrModel).isDir() ? readRun(runOrModel).modelPath() : runOrModel;
    const QString run = runOf(model);
    const QJsonObject earlier = run.isEmpty() ? QJsonObject() : toJson(readSettings(run + run_files::config));
    // It may have been trained on a cluster.
    return openModel(model)->task().continuing(withJson(settings, withoutMachineSettings(earlier)), model);
}

} // namespace pupil
