#include "core/runs/in_process.h"

#include "core/runs/checkpoint.h"
#include "core/runs/planning.h"
#include "core/task/run_files.h"
#include "core/task/task_definition.h"
#include "core/task/trainer.h"
#include "core/training/callbacks.h"

#include <ranges>

namespace pupil {
namespace {

Error withoutCheckpoint(const Error& error, const RunFolder& folder) {
    return Error(error.cause(), tr("Delete the file, and the run will resume from its beginning."),
                 Error::Kind::Damaged)
        .about(folder.path() + run_files::checkpoint);
}

Checkpoint checkpointIn(const RunFolder& folder) try {
    const QString path = folder.path() + run_files::checkpoint;
    return QFile::exists(path) ? readCheckpoint(path) : Checkpoint();
} catch (const Error& error) {
    throw withoutCheckpoint(error, folder);
}

/// A checkpoint has its own weights, and those that the run began with may be gone.
Plan planAfter(const Checkpoint& from, Plan plan) {
    QString& weights = plan.settings.training.weights;
    weights = from.task.empty() ? weights : QString(noWeights);
    return plan;
}

/// One run, from its folder's checkpoint or else from its beginning, to its model.
class RunInProcess : public Callback {
public:
    /// It `began` at that time on the job's clock.
    RunInProcess(const Plan& plan, RunFolder& folder, Job& job, Checkpoint from, double began)
        : m_plan(plan), m_folder(folder), m_job(job), m_began(began), m_from(std::move(from)),
          m_trainer(plan.settings.definition().makeTrainer(
              planAfter(m_from, plan), job, [&folder](const Event& event) { folder.log(event); })),
          m_start{.device = plan.settings.machine.device,
                  .epochs = plan.recipe.totalEpochs(),
                  .stepsPerEpoch = plan.recipe.stepsPerEpoch,
                  .guessingLoss = m_trainer->guessingLoss(),
                  .continues = plan.settings.training.continues,
                  .workers = plan.settings.machine.workers,
                  .precision = keyOf(precisionChoices, plan.settings.machine.precision),
                  .task = plan.settings.task,
                  .measure = m_trainer->measure()},
          m_watch(m_from.epochs, plan.settings.training.patience, [this] { keepBest(); }) {
        qint64 modelBytes = 0;
        for (const auto& [name, tensor] : m_trainer->weights()) {
            modelBytes += static_cast<qint64>(tensor.nbytes());
        }
        folder.reserve(modelBytes);
    }

    TrainingResult finish(RunRecord record, const QList<Event>& earlier) {
        m_from.task.empty() ? begin() : goOn(earlier);
        const SplitCounts counts = m_plan.data->counts();
        const bool trains = !m_plan.recipe.phases.empty();
        const FitResult fitted =
            trains ? train()
                   : FitResult{.imagesPerSecond = (counts.count(Split::Train) + counts.count(Split::Valid)) /
                                                  (m_job.seconds() - m_began)};
        const QList<EpochEvent>& epochs = m_watch.epochs();
        const EpochEvent kept = m_plan.settings.training.keep == Keep::Best
                                    ? keptOf(epochs, !fitted.stoppedEarly)
                                    : epochs.last();
        const bool isLatest = kept.epoch == epochs.last().epoch;
        const TensorMap last = isLatest ? m_trainer->weights() : copyOf(m_trainer->weights());
        if (!isLatest) {
            m_trainer->loadWeights(m_best);
        }
        const Trainer::Conclusion conclusion = m_trainer->conclude(isLatest, m_job);

        m_job.report(tr("Saving the model"));
        const QByteArray bytes =
            serialiseTensors({.tensors = m_trainer->weights(), .metadata = conclusion.metadata});
        const std::shared_ptr<Predictor> model = modelFrom(bytes);
        const Evaluation evaluation = model->validate(*m_plan.data, conclusion.outputs, m_job);
        TrainingResult result{.model = model,
                              .evaluation = evaluation,
                              .outcome = {.metrics = evaluation.isEmpty() ? kept.valid : evaluation.headline,
                                          .epoch = kept.epoch,
                                          .epochs = epochs.last().epoch,
                                          .stoppedEarly = fitted.stoppedEarly,
                                          .imagesPerSecond = fitted.imagesPerSecond,
                                          .diagnoses = diagnose(m_start, epochs) + evaluation.diagnoses},
                              .fingerprint = record.fingerprint,
                              .modelPath = m_folder.path() + run_files::model,
                              .settings = m_plan.settings,
                              .choices = m_plan.choices,
                              .dataWait = m_dataWait,
                              .profile = m_profile};
        result.outcome.seconds = m_from.seconds + m_job.seconds();
        record.outcome = result.outcome;
        try {
            result.modelPath = m_folder.finish(bytes, record);
        } catch (const Error& error) {
            result.saveError = error;
        }
        model->locate(result.modelPath);
        // Only a run that is on record as finished can spare the optimiser's state.
        if (!result.saveError && result.modelPath == m_folder.path() + run_files::model && trains) {
            m_folder.keep(run_files::checkpoint, [&](const QString& path) {
                writeTensors(path, {.tensors = last, .metadata = m_trainer->metadata()});
            });
        }
        return result;
    }

private:
    void begin() {
        for (const QString& warning : m_plan.warnings + m_plan.machineWarnings) {
            m_folder.log(NoticeEvent{warning});
        }
        m_folder.log(m_start);
        const double began = m_job.seconds();
        if (std::optional<EpochEvent> epoch = m_trainer->begin(m_job)) {
            epoch->seconds = m_job.seconds() - began;
            afterEpoch(*epoch);
            m_watch.afterEpoch(*epoch);
        }
    }

    void goOn(const QList<Event>& earlier) try {
        QStringList warnings = m_plan.warnings + m_plan.machineWarnings;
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
        m_trainer->load(std::exchange(m_from.task, {}));
        m_best = std::exchange(m_from.best, {});
        if (m_best.empty() && !m_from.epochs.isEmpty()) {
            keepBest();
        }
    } catch (const Error& error) {
        throw withoutCheckpoint(error, m_folder);
    }

    void keepBest() {
        if (m_plan.settings.training.keep == Keep::Best && !m_plan.recipe.phases.empty()) {
            m_best = m_trainer->noteBest();
        }
    }

    void save(const Position& position) {
        const bool isBest = position.step > 0 && !m_watch.epochs().isEmpty() &&
                            contenderOf(m_watch.epochs()).step == position.step;
        m_folder.keep(run_files::checkpoint, [&](const QString& path) {
            writeCheckpoint(path,
                            {.position = position,
                             .epochs = m_watch.epochs(),
                             .logBytes = m_logBytes,
                             .seconds = m_from.seconds + m_job.seconds(),
                             .task = m_trainer->state(),
                             .best = isBest ? TensorMap() : m_best},
                            m_trainer->metadata());
        });
    }

    /// The device may be past giving its weights back. Then the last checkpoint has to do.
    void rescue() try {
        if (m_position.step > 0 && m_trainer->standsAfter(m_position.step)) {
            save(m_position);
        }
    } catch (const std::exception&) {
        m_folder.log(NoticeEvent{tr("The latest steps could not be saved.")});
    }

    void logProfile() {
        const bool hadFallbacks = !m_profile.fallbacks.isEmpty();
        m_profile = m_trainer->profile();
        m_profile.fallbacks = fallbacksSoFar();
        if (!hadFallbacks && !m_profile.fallbacks.isEmpty()) {
            const auto names = m_profile.fallbacks | std::views::transform(&Fallback::name);
            m_folder.log(NoticeEvent{fill(
                tr("Operators that the device lacks run on the CPU: %1. The profile shows what that costs."),
                quotedList(std::ranges::to<QStringList>(names)))});
        }
        m_folder.log(m_profile);
    }

    Flow afterStep(const StepEvent& event) override {
        m_folder.log(event);
        if (m_job.seconds() >= m_nextProfile) {
            logProfile();
            m_nextProfile = m_job.seconds() + 10;
        }
        return Flow::Continue;
    }

    /// The profile goes before an epoch, so that a finished run's log ends with its last epoch.
    Flow afterEpoch(const EpochEvent& event) override {
        logProfile();
        m_folder.log(event);
        return Flow::Continue;
    }

    void betweenSteps(const Position& position) override {
        m_position = position;
        m_logBytes = m_folder.logBytes();
    }

    FitResult train() {
        const double began = m_job.seconds();
        NanGuard guard;
        Deadline deadline([this] {
            return 60 * m_plan.settings.training.minutes.value_or(qInf()) -
                   (m_from.seconds + m_job.seconds() - m_began);
        });
        Checkpointer checkpointer(
            m_plan.settings.training.checkpointSeconds, [this] { return m_job.seconds(); },
            [this](const Position& position) { save(position); });
        if (m_from.position.step == 0 &&
            (m_plan.settings.machine.device != "cpu" || m_plan.settings.machine.workers > 1)) {
            checkpointer.saveSoon(); // these can fail in ways that leave no time for a rescue
        }
        FitResult fitted;
        try {
            fitted = fit(*m_trainer, m_plan.recipe.phases, {&guard, this, &m_watch, &deadline, &checkpointer},
                         m_job, m_from.position);
        } catch (const std::exception&) {
            rescue();
            throw;
        }
        m_dataWait = m_trainer->secondsWaited() / (m_job.seconds() - began);
        if (fitted.stoppedEarly && m_watch.hasLostPatience()) {
            m_folder.log(NoticeEvent{fill(tr("Early stopping: no epoch has been better than epoch %1."),
                                          bestOf(m_watch.epochs()).epoch)});
        }
        if (fitted.stoppedEarly && deadline.hasPassed()) {
            m_folder.log(NoticeEvent{tr("The time is up, so training has ended before its last epoch.")});
        }
        return fitted;
    }

    const Plan& m_plan;
    RunFolder& m_folder;
    Job& m_job;
    double m_began;
    Checkpoint m_from;
    std::unique_ptr<Trainer> m_trainer;
    StartEvent m_start;
    EarlyStopping m_watch;
    TensorMap m_best;

    std::optional<double> m_dataWait;
    Profile m_profile;
    double m_nextProfile = 0; ///< On the job's clock.
    // After the latest whole step.
    Position m_position;
    qint64 m_logBytes = 0;
};

} // namespace

TrainingResult trainInProcess(const Plan& plan, RunFolder& folder, RunRecord record, Job& job) {
    const auto recorded = [&](const Error& error) {
        record.failure = error.message();
        folder.keep(record);
        return error;
    };
    try {
        const double began = job.seconds();
        forgetFallbacks();
        Checkpoint from = checkpointIn(folder);
        const QList<Event> earlier = folder.rewind(std::max(from.logBytes, plan.logBytes));
        Plan found = settled(plan, began, job, [&folder](const Event& event) { folder.log(event); });
        if (plan.isOpen || found.settings != plan.settings) {
            found.logBytes = plan.isOpen ? folder.logBytes() : plan.logBytes;
            folder.keep(run_files::plan, [&](const QString& /*path*/) { folder.writePlan(found); });
        }
        return RunInProcess(found, folder, job, std::move(from), began).finish(record, earlier);
    } catch (const Error& error) {
        throw recorded(error);
    } catch (const std::exception&) {
        const Error error = currentError();
        throw recorded(
            plan.settings.machine.device == "cpu"
                ? error
                : Error(fill(tr("The device %1 has failed. %2"), plan.settings.machine.device, error.cause()),
                        tr("Resume the run on another device: it goes on from its last checkpoint."),
                        Error::Kind::Device));
    }
}

RateSearch findRateInProcess(const Plan& plan, const RateSweep& sweep, Job& job, const EventSink& sink) {
    Plan search = settled(plan, job.seconds(), job, [](const Event& /*event*/) {});
    search.recipe.earlySteps =
        plan.recipe.earlySteps > 0 ? sweep.steps : 0; // the rate peaks while the images are small
    const auto trainer = plan.settings.definition().makeTrainer(search, job, sink);
    for (const QString& warning : plan.warnings + plan.machineWarnings) {
        sink(NoticeEvent{warning});
    }
    if (plan.recipe.fitsProbe) {
        trainer->begin(job);
    }
    return findRate(*trainer, plan.recipe.phases.front(), sweep, job, sink);
}

} // namespace pupil
