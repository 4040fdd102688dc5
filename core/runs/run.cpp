#include "core/runs/run.h"

#include "core/base/files.h"
#include "core/records/run_files.h"
#include "core/runs/solved_head.h"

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

Metrics metricsOf(const Evaluation& evaluation) {
    return {.loss = evaluation.loss(), .accuracy = evaluation.accuracy()};
}

} // namespace

Run::Run(const Setup& setup, RunFolder& folder, Job& job)
    : m_setup(setup), m_folder(folder), m_job(job), m_from(checkpointIn(folder)),
      m_task(planFor(setup.dataset, configAfter(m_from, setup.config), setup.recipe), job,
             [&folder](const Event& event) { folder.log(event); }),
      m_start{.device = setup.config.device,
              .epochs = setup.recipe.totalEpochs(),
              .stepsPerEpoch = setup.recipe.stepsPerEpoch,
              .guessingLoss = std::log(setup.dataset.multiLabel ? 2 : m_task.model().card().classes.size()),
              .continues = setup.config.continues,
              .workers = setup.config.workers,
              .precision = keyOf(precisionChoices, setup.config.precision)},
      m_watch(m_from.epochs, setup.config.patience, [this] { keepBest(); }) {
    qint64 modelBytes = 0;
    for (const auto& [name, tensor] : weights()) {
        modelBytes += static_cast<qint64>(tensor.nbytes());
    }
    requireFreeSpace(folder.path(), modelBytes); // now, and not after hours of training
    folder.rewind(m_from.logBytes);
}

void Run::begin() {
    for (const QString& warning : m_setup.warnings) {
        m_folder.log(NoticeEvent{warning});
    }
    m_folder.log(m_start);
    const double began = m_job.seconds();
    EpochEvent epoch{.frozen = true, .trainLoss = qQNaN()};
    if (m_setup.recipe.solvesHead) {
        const ModelCard& card = m_task.model().card();
        const SolvedHead head = solveHead(m_setup.dataset, m_setup.config, card, m_job);
        m_task.setPlainHead(head.weights, head.biases);
        m_outputs = head.outputs;
        epoch.trainLoss = assess(m_outputs, m_setup.dataset, card, Split::Train).evaluation.loss();
        epoch.valid = metricsOf(assess(m_outputs, m_setup.dataset, card, Split::Valid).evaluation);
    } else if (m_setup.config.continues) {
        epoch.valid = m_task.validate(m_job);
    } else {
        return;
    }
    epoch.seconds = m_job.seconds() - began;
    log(epoch);
    m_watch.afterEpoch(epoch);
}

void Run::goOn() try {
    if (const StartEvent before = readLog(m_folder.path()).start; placeText(before) != placeText(m_start)) {
        m_folder.log(NoticeEvent{fill(tr("The run began on %1. From step %2 it goes on on %3."),
                                      placeText(before), m_from.position.step + 1, placeText(m_start))});
    }
    QStringList warnings = m_setup.warnings;
    for (const Event& event : readEvents(m_folder.path())) {
        if (const auto* notice = std::get_if<NoticeEvent>(&event)) {
            warnings.removeAll(notice->text);
        }
    }
    for (const QString& warning : std::as_const(warnings)) {
        m_folder.log(NoticeEvent{warning});
    }
    m_task.load(std::exchange(m_from.task, {}));
    m_best = std::exchange(m_from.best, {});
    if (m_best.empty() && !m_from.epochs.isEmpty()) {
        keepBest();
    }
} catch (const Error& error) {
    throw withoutCheckpoint(error, m_folder);
}

void Run::keepBest() {
    if (m_setup.config.keep == Keep::Best && !m_setup.recipe.phases.empty()) {
        m_best = copyOf(weights());
        // Not a solved head's: those come from the cache, and a resumed run could not make the very same.
        m_outputs = m_task.lastOutputs();
    }
}

void Run::save(const Position& position) {
    const bool isBest = !m_watch.epochs().isEmpty() && bestOf(m_watch.epochs()).step == position.step;
    m_folder.keep(run_files::checkpoint, [&](const QString& path) {
        writeCheckpoint(path,
                        {.position = position,
                         .epochs = m_watch.epochs(),
                         .logBytes = m_logBytes,
                         .seconds = m_from.seconds + m_job.seconds(),
                         .task = m_task.state(),
                         .best = isBest ? TensorMap() : m_best},
                        m_task.model().card());
    });
}

/// The device may be past giving its weights back. Then the last checkpoint has to do.
void Run::rescue(const Position& position) try {
    if (position.step > 0 && m_task.standsAfter(position.step)) {
        save(position);
    }
} catch (const std::exception&) {
    m_folder.log(NoticeEvent{tr("The latest steps could not be saved.")});
}

void Run::logProfile() {
    const bool hadFallbacks = !m_profile.fallbacks.isEmpty();
    m_profile = m_task.stepper().profile();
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
    BetweenSteps marker([this] { m_logBytes = m_folder.logBytes(); });
    Checkpointer checkpointer(m_setup.config.checkpointSeconds, clock,
                              [this](const Position& position) { save(position); });
    if (m_from.position.step == 0 && (m_setup.config.device != "cpu" || m_setup.config.workers > 1)) {
        checkpointer.saveSoon(); // these can fail in ways that leave no time for a rescue
    }
    FitResult fitted;
    try {
        fitted =
            fit(m_task, m_setup.recipe.phases,
                {&guard, &reporter, &m_watch, &profiler, &marker, &checkpointer}, m_job, m_from.position);
    } catch (const std::exception&) {
        rescue(checkpointer.latest());
        throw;
    }
    m_dataWait = m_task.secondsWaited() / (m_job.seconds() - began);
    if (fitted.stoppedEarly && m_watch.hasLostPatience()) {
        m_folder.log(NoticeEvent{fill(tr("Stopped early: no epoch has been better than epoch %1."),
                                      bestOf(m_watch.epochs()).epoch)});
    }
    return fitted;
}

/// The validation pictures' embeddings cost nothing more. Where they are few, training pictures join them.
Familiarity Run::familiarity() {
    constexpr int enough = 256;
    const int lacking = m_setup.recipe.phases.empty() ? 0 : enough - m_outputs.vectors.rows;
    return familiarityOf(
        (lacking > 0 ? m_outputs.joined(m_task.trainingOutputs(lacking, m_job)) : m_outputs).vectors);
}

TrainingResult Run::finish(RunRecord record) {
    const double began = m_job.seconds();
    forgetFallbacks();
    m_from.task.empty() ? begin() : goOn();
    const bool trains = !m_setup.recipe.phases.empty();
    const FitResult fitted = trains ? train()
                                    : FitResult{.imagesPerSecond = (m_setup.dataset.count(Split::Train) +
                                                                    m_setup.dataset.count(Split::Valid)) /
                                                                   (m_job.seconds() - began)};

    const QList<EpochEvent>& epochs = m_watch.epochs();
    const EpochEvent kept = m_setup.config.keep == Keep::Best ? bestOf(epochs) : epochs.last();
    TensorMap last = weights();
    if (kept.epoch != epochs.last().epoch) {
        last = copyOf(last);
        m_task.loadWeights(m_best);
        if (m_outputs.rows.isEmpty()) {
            m_task.validate(m_job);
            m_outputs = m_task.lastOutputs();
        }
    } else if (trains) {
        m_outputs = m_task.lastOutputs();
    }
    ModelCard card = m_task.model().card();
    card.familiarity = familiarity();

    m_job.report(tr("Saving the model"));
    const QByteArray bytes = serialiseTensors({.tensors = weights(), .metadata = toMetadata(card)});
    const Evaluation evaluation = assess(m_outputs, m_setup.dataset, card, Split::Valid).evaluation;
    TrainingResult result{.classifier = Classifier(bytes),
                          .outputs = m_outputs,
                          .evaluation = evaluation,
                          .outcome = {.metrics = metricsOf(evaluation),
                                      .epoch = kept.epoch,
                                      .stoppedEarly = fitted.stoppedEarly,
                                      .imagesPerSecond = fitted.imagesPerSecond,
                                      .diagnoses = diagnose(m_start, epochs) + diagnose(evaluation)},
                          .fingerprint = record.fingerprint,
                          .modelPath = m_folder.path() + run_files::model,
                          .device = m_setup.config.device,
                          .precision = m_setup.config.precision,
                          .workers = m_setup.config.workers,
                          .dataWait = m_dataWait,
                          .profile = m_profile};
    try {
        writeFile(result.modelPath, bytes);
    } catch (const Error& error) {
        result.saveError = error;
    }
    result.outcome.seconds = m_from.seconds + m_job.seconds();
    record.outcome = result.outcome;
    // Only a run that is on record as finished can spare the optimiser's state.
    if (!result.saveError && m_folder.keep(record) && trains) {
        m_folder.keep(run_files::checkpoint, [&](const QString& path) {
            writeTensors(path, {.tensors = last, .metadata = toMetadata(m_task.model().card())});
        });
    }
    return result;
}

TrainingResult trainHere(const Setup& setup, RunFolder& folder, RunRecord record, Job& job) {
    const auto recorded = [&](const Error& error) {
        record.failure = error.message();
        folder.keep(record);
        return error;
    };
    try {
        return Run(setup, folder, job).finish(record);
    } catch (const Error& error) {
        throw recorded(error);
    } catch (const std::exception&) {
        const Error error = currentError();
        throw recorded(
            setup.config.device == "cpu"
                ? error
                : Error(fill(tr("The device %1 has failed. %2"), setup.config.device, error.cause()),
                        tr("Resume the run on another device: it goes on from its last checkpoint."),
                        Error::Kind::System));
    }
}

RateSearch findRateHere(const Setup& setup, const RateSweep& sweep, Job& job, const EventSink& sink) {
    ImageTask task(planFor(setup.dataset, setup.config, setup.recipe), job, sink);
    for (const QString& warning : setup.warnings) {
        sink(NoticeEvent{warning});
    }
    return findRate(task, setup.recipe.phases.front(), sweep, job, sink);
}

} // namespace pupil
