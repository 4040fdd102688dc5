#include "ui/state/training_state.h"

#include "core/records/run_folder.h"

namespace pupil::ui {

TrainingState::TrainingState() {

    connect(&m_runner, &JobRunner::stateChanged, &m_estimator, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, &m_timer, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, this, [this] { startNext(true); }, Qt::QueuedConnection);
}

void TrainingState::setConfig(const TrainingConfig& config) {
    if (config != m_config) {
        m_config = config;
        Q_EMIT configChanged();
    }
}

void TrainingState::edit(const std::function<void(TrainingConfig&)>& change) {
    TrainingConfig config = m_config;
    change(config);
    setConfig(config);
}

void TrainingState::train(const SubjectPointer& subject, const QString& runsFolder, int project) {
    const Recipe recipe = makeRecipe(m_config, {.trainingCount = subject->counts().count(Split::Train)});
    enqueue(
        {.title = fill(tr("%1, %2, %3 epochs, rate %4"),
                       appliesTo("model", m_config.task) ? backboneOf(m_config).title
                                                         : QFileInfo(subject->source()).fileName(),
                       titleOf(presetChoices, m_config.preset), recipe.totalEpochs(), rateText(recipe.rate)),
         .project = project,
         .work = [subject, runsFolder, config = m_config](Job& job, const EventSink& sink) {
             return trainModel(subject, config, newRunPath(subject->source(), runsFolder), job, sink);
         }});
}

void TrainingState::resume(const RunInfo& run, int project, const QJsonObject& changes) {
    enqueue({.title = fill(tr("Resume %1"), run.name),
             .project = project,
             .work = [path = run.path, changes](Job& job, const EventSink& sink) {
                 return resumeRun(path, job, sink, changes);
             }});
}

void TrainingState::follow(const QString& runPath) {
    enqueue({.title = fill(tr("Follow %1"), QFileInfo(runPath).fileName()),
             .project = -1,
             .activity = Activity::Following,
             .work = [runPath](Job& job, const EventSink& sink) { return followRun(runPath, job, sink); }});
}

void TrainingState::enqueue(const Order& order) {
    m_queue << order;
    startNext(false);
    Q_EMIT queueChanged();
}

void TrainingState::startNext(bool hasWaited) {
    if (m_queue.isEmpty() || m_runner.isRunning()) {
        return;
    }
    const Order order = m_queue.takeFirst();
    m_activity = order.activity;
    m_hasStepped = false;
    m_hasBegun = true;
    Q_EMIT queueChanged();
    Q_EMIT trainingBegan(hasWaited);
    m_runner.start(
        [this, work = order.work](BackgroundJob& job) {
            return work(job, relay(job, &TrainingState::trainingEvent));
        },
        [this, project = order.project](const TrainingResult& result) { Q_EMIT trained(result, project); });
}

QStringList TrainingState::queuedTitles() const {
    QStringList titles;
    std::ranges::transform(m_queue, std::back_inserter(titles), &Order::title);
    return titles;
}

void TrainingState::unqueue(int position) {
    if (position >= 0 && position < m_queue.size()) {
        m_queue.removeAt(position);
        Q_EMIT queueChanged();
    }
}

void TrainingState::cancelAll() {
    m_queue.clear();
    Q_EMIT queueChanged();
    m_runner.cancel();
}

void TrainingState::findRate(const SubjectPointer& subject) {
    m_activity = Activity::FindingRate;
    m_hasStepped = false;
    Q_EMIT searchBegan();
    m_runner.start(
        [this, subject, config = m_config](BackgroundJob& job) {
            return searchForRate(subject, config, {}, job, relay(job, &TrainingState::searchEvent));
        },
        [this](const RateSearch& search) { Q_EMIT rateFound(search); });
}

void TrainingState::crossValidate(const Dataset& dataset, int folds) {
    m_activity = Activity::CrossValidating;
    m_hasStepped = false;
    m_runner.start(
        [this, dataset, folds, config = m_config](BackgroundJob& job) {
            return pupil::crossValidate(dataset, config, folds, job, relay(job, &TrainingState::foldEvent));
        },
        [this](const CrossValidation& result) { Q_EMIT crossValidated(result); });
}

void TrainingState::stop() {
    if (m_runner.isRunning() && m_hasStepped && m_activity != Activity::Following) {
        m_runner.finishEarly();
    } else {
        m_runner.cancel();
    }
}

EventSink TrainingState::relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&)) {
    return [this, &job, signal](const Event& event) {
        job.deliver([this, signal, event] {
            m_hasStepped = m_hasStepped || std::holds_alternative<StepEvent>(event);
            (this->*signal)(event);
        });
    };
}

} // namespace pupil::ui
