#include "ui/app/state/training_state.h"

#include "core/base/files.h"
#include "core/runs/run_folder.h"
#include "core/runs/run_log.h"
#include "core/task/run_files.h"

namespace pupil::ui {
namespace {

/// No more steps than a chart can show, and only the last samples, so that a long run is drawn at once.
QList<Event> thinnedOut(const QList<Event>& events) {
    constexpr qsizetype mostSteps = 4000;
    const qsizetype stride = events.size() / mostSteps + 1;
    QList<Event> kept;
    qsizetype steps = 0;
    int samples = 0;
    for (const Event& event : events | std::views::reverse) {
        if (std::holds_alternative<StepEvent>(event)
                ? steps++ % stride == 0
                : !std::holds_alternative<SampleEvent>(event) || samples++ == 0) {
            kept.prepend(event);
        }
    }
    return kept;
}

/// None for a run that has stored no plan, or a damaged one.
QList<PlanChoice> choicesOfRun(const QString& path) try {
    return withJson(Plan(), readJson(path + run_files::plan, 1 << 24)).choices;
} catch (const Error&) {
    return {};
}

} // namespace

QString TrainingState::Order::owner() const {
    return project.isEmpty() ? title : QFileInfo(project).fileName();
}

TrainingState::TrainingState(Messenger& messenger, ProjectState& project)
    : m_messenger(messenger), m_project(project) {
    connect(&project, &ProjectState::switching, this, &TrainingState::switchProject);
    connect(&project, &ProjectState::renamed, this, &TrainingState::renameProject);
    connect(&m_runner, &JobRunner::stateChanged, &m_estimator, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, &m_timer, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, this, [this] { startNext(true); }, Qt::QueuedConnection);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message, Error::Kind kind) {
        isOwn()
            ? Q_EMIT failed(message, kind)
            : m_messenger.refuse(fill(tr("Training for \"%1\" has failed. %2"), m_order.owner(), message));
    });
}

void TrainingState::switchProject() {
    m_path = m_project.path();
    for (JobRunner* runner : {&m_recaller, &m_estimator, &m_timer}) {
        runner->cancel();
    }
    if (activity() == Activity::FindingRate) {
        m_runner.cancel();
    }
    const bool showsRun = isOwn() && (activity() == Activity::Training || activity() == Activity::Following);
    m_hasBegun = showsRun || std::ranges::contains(m_queue, m_path, &Order::project);
    Q_EMIT cleared();
    Q_EMIT queueChanged();
    if (m_folds.contains(m_path)) {
        Q_EMIT crossValidated(m_folds[m_path]);
    }
    if (showsRun) {
        replay(thinnedOut(m_events));
    }
}

void TrainingState::renameProject() {
    const QString old = std::exchange(m_path, m_project.path());
    const auto rename = [&](Order& order) { order.project = order.project == old ? m_path : order.project; };
    rename(m_order);
    std::ranges::for_each(m_queue, rename);
    if (m_folds.contains(old)) {
        m_folds.insert(m_path, m_folds.take(old));
    }
}

void TrainingState::recall(const RunInfo& run) {
    if (!m_hasBegun && run.record.outcome) {
        m_recaller.start(
            [path = run.path](Job& /*job*/) {
                return std::pair(thinnedOut(readEvents(path)), choicesOfRun(path));
            },
            [this, outcome = *run.record.outcome](const std::pair<QList<Event>, QList<PlanChoice>>& past) {
                replay(past.first);
                Q_EMIT recalled(outcome);
                Q_EMIT choicesKnown(past.second);
            });
    }
}

void TrainingState::replay(const QList<Event>& events) {
    for (const Event& event : events) {
        Q_EMIT trainingEvent(event);
    }
}

void TrainingState::train() {
    m_project.settle([this] { enqueueRun(m_project.settings()); });
}

void TrainingState::trainWith(const Settings& settings) {
    m_hasBegun = true;
    m_project.settle([this, settings] { enqueueRun(settings); });
}

void TrainingState::enqueueRun(const Settings& settings) {
    const DataPointer data = m_project.trainingData();
    const Recipe recipe = m_project.task().recipe(settings, m_project.outline().facts);
    const QString network = m_project.task().networkTitle(settings);
    const auto newPath = [data, home = m_project.runsFolder()] { return newRunPath(data->source(), home); };
    enqueue({.title = recipe.phases.empty()
                          ? fill("%1, %2", network, titleOf(presetChoices, settings.training.preset))
                          : fill(tr("%1, %2, %3 epochs, rate %4"),
                                 network.isEmpty() ? QFileInfo(data->source()).fileName() : network,
                                 titleOf(presetChoices, settings.training.preset), recipe.totalEpochs(),
                                 rateText(recipe.rate)),
             .work =
                 [this, data, settings, newPath](Job& job, const EventSink& sink) {
                     const QString path = newPath();
                     try {
                         return trainModel(data, settings, path, job, sink);
                     } catch (const Cancelled&) {
                         if (m_isQuitting && !isRunFolder(path)) {
                             saveQueuedRun(data, settings, path);
                         }
                         throw;
                     }
                 },
             .save = [data, settings, newPath] { saveQueuedRun(data, settings, newPath()); }});
}

void TrainingState::resume(const RunInfo& run, const QJsonObject& changes) {
    enqueue({.title = fill(tr("Resume %1"), run.name),
             .work = [path = run.path, changes](Job& job, const EventSink& sink) {
                 return resumeRun(path, job, sink, changes);
             }});
    m_messenger.goTo(Step::Train);
}

void TrainingState::follow(const QString& runPath) {
    enqueue({.title = fill(tr("Follow %1"), QFileInfo(runPath).fileName()),
             .activity = Activity::Following,
             .work = [runPath](Job& job, const EventSink& sink) { return followRun(runPath, job, sink); }});
    m_messenger.goTo(Step::Train);
}

void TrainingState::enqueue(Order order) {
    order.project = m_path;
    m_hasBegun = true;
    m_queue << order;
    startNext(false);
    Q_EMIT queueChanged();
}

void TrainingState::begin(const Order& order) {
    m_order = {.title = order.title, .project = order.project, .activity = order.activity};
    m_events.clear();
    m_hasStepped = false;
}

void TrainingState::startNext(bool hasWaited) {
    if (m_queue.isEmpty() || m_runner.isRunning()) {
        return;
    }
    const Order order = m_queue.takeFirst();
    begin(order);
    Q_EMIT queueChanged();
    if (isOwn()) {
        m_recaller.cancel();
        Q_EMIT trainingBegan(hasWaited);
    }
    m_runner.start([this, work = order.work](
                       BackgroundJob& job) { return work(job, relay(job, &TrainingState::trainingEvent)); },
                   [this](const TrainingResult& result) { finish(result); });
}

void TrainingState::finish(const TrainingResult& result) {
    m_events.clear();
    if (isOwn()) {
        Q_EMIT trained(result, m_order.activity == Activity::Following);
        Q_EMIT choicesKnown(result.choices);
    } else {
        m_messenger.say(
            fill(tr("Training for \"%1\" has ended. Its model stays with that project."), m_order.owner()));
        Q_EMIT trainedElsewhere(result, m_order.project);
    }
}

QString TrainingState::otherProject() const {
    return m_runner.isRunning() && !isOwn() ? m_order.owner() : QString();
}

QStringList TrainingState::queuedTitles() const {
    QStringList titles;
    for (const Order& order : m_queue) {
        const bool isPlain = order.project == m_path || order.project.isEmpty();
        titles << (isPlain ? order.title : fill("%1: %2", order.owner(), order.title));
    }
    return titles;
}

void TrainingState::unqueue(int position) {
    if (position >= 0 && position < m_queue.size()) {
        m_queue.removeAt(position);
        Q_EMIT queueChanged();
    }
}

void TrainingState::quit() {
    m_isQuitting = true;
    m_queue.clear();
    Q_EMIT queueChanged();
    m_runner.cancel();
}

void TrainingState::saveQueue(const std::function<void()>& done) {
    for (const Order& order : std::exchange(m_queue, {})) {
        m_saver.add(
            [save = order.save](Job& /*job*/) {
                if (save) {
                    save();
                }
                return true;
            },
            [](bool /*isSaved*/) {},
            [this, order](const QString& message) {
                m_queue << order;
                m_messenger.refuse(fill(tr("A queued run cannot be kept, so Pupil stays open. %1"), message));
            });
    }
    Q_EMIT queueChanged();
    m_saver.add([](Job& /*job*/) { return true; },
                [this, done](bool /*isLast*/) {
                    Q_EMIT queueChanged();
                    m_queue.isEmpty() ? done() : startNext(true);
                },
                {});
}

void TrainingState::findRate() {
    begin({.project = m_path, .activity = Activity::FindingRate});
    Q_EMIT searchBegan();
    m_runner.start(
        [this, data = m_project.trainingData(), settings = m_project.settings()](BackgroundJob& job) {
            return searchForRate(data, settings, {}, job, relay(job, &TrainingState::searchEvent));
        },
        [this](const RateSearch& search) { Q_EMIT rateFound(search); });
}

void TrainingState::crossValidate(int folds) {
    begin({.project = m_path, .activity = Activity::CrossValidating});
    m_folds.remove(m_path);
    m_runner.start(
        [this, folds, data = m_project.trainingData(), settings = m_project.settings()](BackgroundJob& job) {
            return pupil::crossValidate(data, settings, folds, job, relay(job, &TrainingState::foldEvent));
        },
        [this](const CrossValidation& result) {
            m_folds[m_order.project] = result;
            isOwn() ? Q_EMIT crossValidated(result)
                    : m_messenger.say(fill(tr("The cross-validation of \"%1\" has ended. Open that project "
                                              "before you quit to see its figures."),
                                           m_order.owner()));
        });
}

void TrainingState::stop() {
    if (m_runner.isRunning() && m_hasStepped && m_order.activity != Activity::Following) {
        m_runner.finishEarly();
    } else {
        m_runner.cancel();
    }
}

EventSink TrainingState::relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&)) {
    return [this, &job, signal](const Event& event) {
        job.deliver([this, signal, event] {
            m_hasStepped = m_hasStepped || std::holds_alternative<StepEvent>(event) ||
                           std::holds_alternative<TrialEvent>(event);
            m_events << event;
            if (isOwn()) {
                (this->*signal)(event);
            }
        });
    };
}

} // namespace pupil::ui
