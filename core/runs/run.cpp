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
      m_task(setup.dataset, configAfter(m_from, setup.config), setup.recipe, job),
      m_start{.device = setup.config.device,
              .epochs = setup.recipe.totalEpochs(),
              .stepsPerEpoch = setup.recipe.stepsPerEpoch,
              .guessingLoss = std::log(setup.dataset.multiLabel ? 2 : m_task.model().card().classes.size()),
              .continues = setup.config.continues},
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
    m_folder.log(epoch);
    m_watch.afterEpoch(epoch);
}

void Run::goOn() try {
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
                         .logBytes = m_folder.logBytes(),
                         .seconds = m_from.seconds + m_job.seconds(),
                         .task = m_task.state(),
                         .best = isBest ? TensorMap() : m_best},
                        m_task.model().card());
    });
}

FitResult Run::train() {
    const double began = m_job.seconds();
    NanGuard guard;
    Reporter reporter([this](const Event& event) { m_folder.log(event); });
    Checkpointer checkpointer(
        m_setup.config.checkpointSeconds, [this] { return m_job.seconds(); },
        [this](const Position& position) { save(position); });
    const FitResult fitted = fit(m_task, m_setup.recipe.phases, {&guard, &reporter, &m_watch, &checkpointer},
                                 m_job, m_from.position);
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
        m_task.model().network().loadAll(m_best);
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
                          .dataWait = m_dataWait};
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

} // namespace pupil
