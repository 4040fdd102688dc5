#include "core/runs/train.h"

#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/runs/apart.h"
#include "core/runs/here.h"
#include "core/team/team.h"

namespace pupil {
namespace {

TrainingResult resultOfFinished(const RunInfo& run, const Subject& subject, Job& job,
                                const Outputs& known = {}) {
    const Model model = openModel(run.modelPath());
    return {.model = model,
            .findings = subject.examine(model, known, job),
            .outcome = run.record.outcome.value_or(RunRecord::Outcome()),
            .fingerprint = run.record.fingerprint,
            .modelPath = run.modelPath(),
            .config = readConfig(run.path + run_files::config),
            .profile = readLog(run.path).profile};
}

TrainingResult carryOut(const Setup& setup, std::unique_ptr<RunFolder> folder, RunRecord record, Job& job,
                        const EventSink& sink) {
    if (!setup.goesApart) {
        return trainHere(setup, *folder, record, job);
    }
    const QString path = folder->path();
    folder.reset();
    try {
        const auto [outputs, dataWait, modelPath] = trainApart(setup, path, job, sink);
        TrainingResult result =
            resultOfFinished(readRun(QFileInfo(modelPath).path()), *setup.subject, job, outputs);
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
TrainingConfig moved(TrainingConfig config, const QJsonObject& changes, const Job& job) {
    if (changes.contains("device")) {
        config.precision = Precision::Auto;
        config.microBatch.reset();
    }
    if (config.workers !=
        (job.team != nullptr ? job.team->place().size : changes["workers"].toInt(config.workers))) {
        config.threads.reset();
    }
    return withJson(config, changes);
}

/// Whether the folder has a checkpoint of this very run.
bool hasBegunIn(const QString& runPath, const Setup& setup, const RunRecord& record) try {
    if (!QFile::exists(runPath + run_files::checkpoint) || QFile::exists(runPath + run_files::model)) {
        return false;
    }
    TrainingConfig earlier = readConfig(runPath + run_files::config);
    earlier.checkpointSeconds = setup.config.checkpointSeconds;
    return readRecord(runPath).fingerprint == record.fingerprint &&
           withoutMachineSettings(toJson(earlier)) == withoutMachineSettings(toJson(setup.config));
} catch (const Error&) {
    return false;
}

} // namespace

TrainingResult trainModel(const SubjectPointer& subject, const TrainingConfig& config, const QString& runPath,
                          Job& job, const EventSink& sink, const QString& project) {
    const Setup setup = setUp(subject, config, job);
    const RunRecord record{.began = QDateTime::currentDateTime(),
                           .project = project,
                           .fingerprint = setup.subject->fingerprint(),
                           .pictures = setup.subject->counts()};
    if (hasBegunIn(runPath, setup, record)) {
        sink(NoticeEvent{tr("This run was interrupted in this folder, and goes on from its checkpoint.")});
        QJsonObject place;
        for (const QJsonObject settings = toJson(setup.config); const char* key : machineSettings) {
            place[key] = settings[key];
        }
        return resumeRun(runPath, job, sink, place);
    }
    auto folder = std::make_unique<RunFolder>(runPath, sink);
    folder->begin(setup.config, setup.subject->snapshot(folder->path()), record);
    return carryOut(setup, std::move(folder), record, job, sink);
}

TrainingResult resumeRun(const QString& runPath, Job& job, const EventSink& sink,
                         const QJsonObject& changes) {
    const RunInfo run = readRun(runPath);
    const TrainingConfig config = readRunConfig(runPath);
    if (!QFile::exists(runPath + run_files::snapshotFor(config.task))) {
        throw Error(fill(tr("This run has kept no list of its %1, so it cannot be resumed."),
                         examplesNoun(config.task)),
                    tr("Start it again."))
            .about(runPath);
    }
    const SubjectPointer subject = readSubject(config.task, runPath, job);
    if (run.state == RunState::Finished) {
        return resultOfFinished(run, *subject, job);
    }
    auto folder = std::make_unique<RunFolder>(runPath, sink);
    RunRecord record = QFile::exists(runPath + run_files::record) ? readRecord(runPath) : run.record;
    record.fingerprint = subject->fingerprint();
    record.pictures = subject->counts();
    record.failure.clear();
    subject->requireUnchanged(job);
    const Setup setup = setUp(subject, moved(config, changes, job), job);
    if (setup.config != readConfig(runPath + run_files::config)) {
        folder->writeConfig(setup.config);
    }
    folder->keep(record);
    return carryOut(setup, std::move(folder), record, job, sink);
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
                    {}, Error::Kind::System)
            .about(runPath);
    }
    try {
        return resultOfFinished(run, *readSubject(run.task, runPath, job), job);
    } catch (const Error& error) {
        throw Error(fill(tr("The run has finished, but cannot be evaluated here. %1"), error.message()),
                    fill(tr("Its model is %1."), run.modelPath()));
    }
}

RateSearch searchForRate(const SubjectPointer& subject, const TrainingConfig& config, const RateSweep& sweep,
                         Job& job, const EventSink& sink) {
    if (withTask(config, subject->task()).reading() != Reading::Whole) {
        throw Error(tr("A model of tiles or of anomalies is solved, so it has no learning rate."),
                    tr("Simply train it."));
    }
    // The run as it would be with a rate of 1, so that its phase tells what each layer makes of a rate.
    TrainingConfig unit = config;
    unit.rate = {.low = config.rate ? config.rate->low / config.rate->high : 1, .high = 1};
    unit.keep = Keep::Best;
    Setup setup = setUp(subject, unit, job);
    if (setup.recipe.totalEpochs() < 2) { // so that there is something to search, and to tune on
        unit.epochs = 2;
        setup = setUp(subject, unit, job);
    }
    return (setup.goesApart ? findRateApart : findRateHere)(setup, sweep, job, sink);
}

} // namespace pupil
