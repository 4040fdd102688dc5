#include "core/runs/train.h"

#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/records/snapshot.h"
#include "core/runs/run.h"

namespace pupil {
namespace {

TrainingResult carryOut(const Setup& setup, RunFolder& folder, RunRecord record, Job& job) {
    try {
        return Run(setup, folder, job).finish(record);
    } catch (const std::exception&) {
        record.failure = currentError().message();
        folder.keep(record);
        throw;
    }
}

TrainingResult resultOfFinished(const RunInfo& run, const Dataset& dataset, const TrainingConfig& config,
                                Job& job) {
    const Classifier classifier = Classifier::open(run.modelPath());
    const Outputs outputs = classifier.study(dataset, Split::Valid, job);
    return {.classifier = classifier,
            .outputs = outputs,
            .evaluation = assess(outputs, dataset, classifier.card(), Split::Valid).evaluation,
            .outcome = run.record.outcome.value_or(RunRecord::Outcome()),
            .fingerprint = run.record.fingerprint,
            .modelPath = run.modelPath(),
            .device = config.device,
            .precision = config.precision};
}

} // namespace

TrainingResult trainClassifier(const Dataset& dataset, const TrainingConfig& config, const QString& runPath,
                               Job& job, const EventSink& sink, const QString& project) {
    const Setup setup = setUp(dataset, config);
    const RunRecord record{.began = QDateTime::currentDateTime(),
                           .project = project,
                           .fingerprint = fingerprintOf(setup.dataset),
                           .pictures = setup.dataset};
    RunFolder folder(runPath, sink);
    folder.begin(setup.config, setup.dataset, record);
    return carryOut(setup, folder, record, job);
}

TrainingResult resumeRun(const QString& runPath, Job& job, const EventSink& sink) {
    const RunInfo run = readRun(runPath);
    if (!QFile::exists(runPath + run_files::pictures)) {
        throw Error(tr("This run has kept no list of its pictures, so it cannot be resumed."),
                    tr("Start it again."))
            .about(runPath);
    }
    const TrainingConfig config = readConfig(runPath + run_files::config);
    const Dataset dataset = readSnapshot(runPath);
    if (run.state == RunState::Finished) {
        return resultOfFinished(run, dataset, config, job);
    }
    RunFolder folder(runPath, sink);
    RunRecord record = QFile::exists(runPath + run_files::record) ? readRecord(runPath) : run.record;
    record.fingerprint = fingerprintOf(dataset);
    record.pictures = dataset;
    record.failure.clear();
    requireUnchanged(dataset, job);
    const Setup setup = setUp(dataset, config);
    folder.keep(record);
    return carryOut(setup, folder, record, job);
}

RateSearch findClassifierRate(const Dataset& dataset, const TrainingConfig& config, const RateSweep& sweep,
                              Job& job, const EventSink& sink) {
    // A solved head leaves the loss no room to fall, so the search starts from a random one.
    TrainingConfig unsolved = config;
    unsolved.head = config.head.value_or(Head::ConcatPool);
    const Setup setup = setUp(dataset, unsolved);
    ImageTask task(setup.dataset, setup.config, setup.recipe, job);
    for (const QString& warning : setup.warnings) {
        sink(NoticeEvent{warning});
    }
    return findRate(task, setup.recipe.phases.front(), sweep, job, sink);
}

} // namespace pupil
