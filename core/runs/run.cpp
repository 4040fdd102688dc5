#include "core/runs/run.h"

#include "core/base/files.h"
#include "core/records/run_files.h"

namespace pupil {
namespace {

Error withoutCheckpoint(const Error& error, const RunFolder& folder) {
    return Error(error.cause(), tr("Delete the file, and the run will resume from its beginning."))
        .about(folder.path() + run_files::checkpoint);
}

Checkpoint checkpointIn(const RunFolder& folder) try {
    const QString path = folder.path() + run_files::checkpoint;
    return QFile::exists(path) ? readCheckpoint(path) : Checkpoint();
} catch (const Error& error) {
    throw withoutCheckpoint(error, folder);
}

/// A checkpoint has its own weights, and those that the run began with may be gone.
TrainingConfig configAfter(const Checkpoint& from, TrainingConfig config) {
    config.weights = from.task.empty() ? config.weights : QString(noWeights);
    return config;
}

} // namespace

Run::Run(const Setup& setup, RunFolder& folder, Job& job)
    : m_setup(setup), m_folder(folder), m_job(job), m_from(checkpointIn(folder)),
      m_task(setup.subject->makeTask(configAfter(m_from, setup.config), setup.recipe, job,
                                     [&folder](const Event& event) { folder.log(event); })),
      m_start{.device = setup.config.device,
              .epochs = setup.recipe.totalEpochs(),
              .stepsPerEpoch = setup.recipe.stepsPerEpoch,
              .guessingLoss = m_task->guessingLoss(),
              .continues = setup.config.continues,
              .workers = setup.config.workers,
              .precision = keyOf(precisionChoices, setup.config.precision),
              .task = setup.config.task,
              .measure = m_task->measure()},
      m_watch(m_from.epochs, setup.config.patience, [this] { keepBest(); }) {
    qint64 modelBytes = 0;
    for (const auto& [name, tensor] : m_task->weights()) {
        modelBytes += static_cast<qint64>(tensor.nbytes());
    }
    folder.reserve(modelBytes);
}

void Run::begin() {
    for (const QString& warning : m_setup.warnings) {
        m_folder.log(NoticeEvent{warning});
    }
    m_folder.log(m_start);
    const double began = m_job.seconds();
    if (std::optional<EpochEvent> epoch = m_task->begin(m_job)) {
        epoch->seconds = m_job.seconds() - began;
        log(*epoch);
        m_watch.afterEpoch(*epoch);
    }
}

void Run::goOn(const QList<Event>& earlier) try {
    QStringList warnings = m_setup.warnings;
    for (const Event& event : earlier) {
        if (const auto* notice = std::get_if<NoticeEvent>(&event)) {
            warnings.removeAll(notice->text);
        } else if (const auto* before = std::get_if<StartEvent>(&event);
                   before != nullptr && placeText(*before) != placeText(m_start)) {
            warnings.prepend(fill(tr("The run began on %1. From step %2 it goes on on %3."),
                                  placeText(*before), m_from.position.step + 1, placeText(m_start)));
        }
    }
    for (const QString& warning : std::as_const(warnings)) {
        m_folder.log(NoticeEvent{warning});
    }
    m_task->load(std::exchange(m_from.task, {}));
    m_best = std::exchange(m_from.best, {});
    if (m_best.empty() && !m_from.epochs.isEmpty()) {
        keepBest();
    }
} catch (const Error& error) {
    throw withoutCheckpoint(error, m_folder);
}

void Run::keepBest() {
    if (m_setup.config.keep == Keep::Best && !m_setup.recipe.phases.empty()) {
        m_best = m_task->noteBest();
    }
}

void Run::save(const Position& position) {
    const bool isBest = position.step > 0 && !m_watch.epochs().isEmpty() &&
                        contenderOf(m_watch.epochs()).step == position.step;
    m_folder.keep(run_files::checkpoint, [&](const QString& path) {
        writeCheckpoint(path,
                        {.position = position,
                         .epochs = m_watch.epochs(),
                         .logBytes = m_logBytes,
                         .seconds = m_from.seconds + m_job.seconds(),
                         .task = m_task->state(),
                         .best = isBest ? TensorMap() : m_best},
                        m_task->metadata());
    });
}

/// The device may be past giving its weights back. Then the last checkpoint has to do.
void Run::rescue() try {
    if (m_position.step > 0 && m_task->standsAfter(m_position.step)) {
        save(m_position);
    }
} catch (const std::exception&) {
    m_folder.log(NoticeEvent{tr("The latest steps could not be saved.")});
}

void Run::logProfile() {
    const bool hadFallbacks = !m_profile.fallbacks.isEmpty();
    m_profile = m_task->profile();
    m_profile.fallbacks = fallbacksSoFar();
    if (!hadFallbacks && !m_profile.fallbacks.isEmpty()) {
        QStringList names;
        std::ranges::transform(m_profile.fallbacks, std::back_inserter(names), &Fallback::name);
        m_folder.log(NoticeEvent{
            fill(tr("Operators that the device lacks run on the CPU: %1. The profile shows what that costs."),
                 quotedList(names))});
    }
    m_folder.log(m_profile);
}

/// The profile goes before an epoch, so that a finished run's log ends with its last epoch.
void Run::log(const Event& event) {
    if (std::holds_alternative<EpochEvent>(event)) {
        logProfile();
    }
    m_folder.log(event);
}

FitResult Run::train() {
    const double began = m_job.seconds();
    const auto clock = [this] { return m_job.seconds(); };
    NanGuard guard;
    Reporter reporter([this](const Event& event) { log(event); });
    Ticker profiler(clock, [this] { logProfile(); });
    BetweenSteps marker([this](const Position& position) {
        m_position = position;
        m_logBytes = m_folder.logBytes();
    });
    Checkpointer checkpointer(m_setup.config.checkpointSeconds, clock,
                              [this](const Position& position) { save(position); });
    if (m_from.position.step == 0 && (m_setup.config.device != "cpu" || m_setup.config.workers > 1)) {
        checkpointer.saveSoon(); // these can fail in ways that leave no time for a rescue
    }
    FitResult fitted;
    try {
        fitted =
            fit(*m_task, m_setup.recipe.phases,
                {&guard, &reporter, &m_watch, &profiler, &marker, &checkpointer}, m_job, m_from.position);
    } catch (const std::exception&) {
        rescue();
        throw;
    }
    m_dataWait = m_task->secondsWaited() / (m_job.seconds() - began);
    if (fitted.stoppedEarly && m_watch.hasLostPatience()) {
        m_folder.log(NoticeEvent{fill(tr("Stopped early: no epoch has been better than epoch %1."),
                                      bestOf(m_watch.epochs()).epoch)});
    }
    return fitted;
}

TrainingResult Run::finish(RunRecord record) {
    const double began = m_job.seconds();
    forgetFallbacks();
    const QList<Event> earlier = m_folder.rewind(m_from.logBytes);
    m_from.task.empty() ? begin() : goOn(earlier);
    const SplitCounts counts = m_setup.subject->counts();
    const bool trains = !m_setup.recipe.phases.empty();
    const FitResult fitted =
        trains ? train()
               : FitResult{.imagesPerSecond = (counts.count(Split::Train) + counts.count(Split::Valid)) /
                                              (m_job.seconds() - began)};

    const QList<EpochEvent>& epochs = m_watch.epochs();
    const EpochEvent kept =
        m_setup.config.keep == Keep::Best ? keptOf(epochs, !fitted.stoppedEarly) : epochs.last();
    const bool isLatest = kept.epoch == epochs.last().epoch;
    const TensorMap last = isLatest ? m_task->weights() : copyOf(m_task->weights());
    if (!isLatest) {
        m_task->loadWeights(m_best);
    }
    const NetworkTask::Conclusion conclusion = m_task->conclude(isLatest, m_job);

    m_job.report(tr("Saving the model"));
    const QByteArray bytes =
        serialiseTensors({.tensors = m_task->weights(), .metadata = conclusion.metadata});
    const Model model = modelFrom(bytes);
    const Findings findings = m_setup.subject->examine(model, conclusion.outputs, m_job);
    const Assessment& assessment = findings.assessment;
    TrainingResult result{
        .model = model,
        .findings = findings,
        .outcome = {.metrics = assessment.items.isEmpty() ? kept.valid : metricsOf(assessment),
                    .epoch = kept.epoch,
                    .epochs = epochs.last().epoch,
                    .stoppedEarly = fitted.stoppedEarly,
                    .imagesPerSecond = fitted.imagesPerSecond,
                    .diagnoses = diagnose(m_start, epochs) + diagnose(assessment)},
        .fingerprint = record.fingerprint,
        .modelPath = m_folder.path() + run_files::model,
        .config = m_setup.config,
        .dataWait = m_dataWait,
        .profile = m_profile};
    result.outcome.seconds = m_from.seconds + m_job.seconds();
    record.outcome = result.outcome;
    try {
        result.modelPath = m_folder.finish(bytes, record);
    } catch (const Error& error) {
        result.saveError = error;
    }
    result.model = foundAt(model, result.modelPath);
    // Only a run that is on record as finished can spare the optimiser's state.
    if (!result.saveError && result.modelPath == m_folder.path() + run_files::model && trains) {
        m_folder.keep(run_files::checkpoint, [&](const QString& path) {
            writeTensors(path, {.tensors = last, .metadata = m_task->metadata()});
        });
    }
    return result;
}

} // namespace pupil
