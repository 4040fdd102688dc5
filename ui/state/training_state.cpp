#include "ui/state/training_state.h"

#include "core/records/run_folder.h"
#include "core/records/run_log.h"
#include "core/runs/queued_run.h"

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

} // namespace

QString TrainingState::Order::owner() const {
    return project.isEmpty() ? title : QFileInfo(project).fileName();
}

TrainingState::TrainingState() {
    connect(&m_runner, &JobRunner::stateChanged, &m_estimator, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, &m_timer, &JobRunner::cancel);
    connect(&m_runner, &JobRunner::stateChanged, this, [this] { startNext(true); }, Qt::QueuedConnection);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        Q_EMIT isOwn() ? failed(message)
                       : refused(fill(tr("Training for \"%1\" has failed. %2"), m_order.owner(), message));
    });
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

void TrainingState::switchProject(const QString& project) {
    m_project = project;
    for (JobRunner* runner : {&m_recaller, &m_estimator, &m_timer}) {
        runner->cancel();
    }
    if (activity() == Activity::FindingRate) {
        m_runner.cancel();
    }
    const bool showsRun = isOwn() && (activity() == Activity::Training || activity() == Activity::Following);
    m_hasBegun = showsRun || std::ranges::contains(m_queue, project, &Order::project);
    Q_EMIT cleared();
    Q_EMIT queueChanged();
    if (m_folds.contains(project)) {
        Q_EMIT crossValidated(m_folds[project]);
    }
    if (showsRun) {
        replay(thinnedOut(m_events));
    }
}

void TrainingState::renameProject(const QString& project) {
    const QString old = std::exchange(m_project, project);
    const auto rename = [&](Order& order) { order.project = order.project == old ? project : order.project; };
    rename(m_order);
    std::ranges::for_each(m_queue, rename);
    if (m_folds.contains(old)) {
        m_folds.insert(project, m_folds.take(old));
    }
}

void TrainingState::recall(const RunInfo& run) {
    if (!m_hasBegun && run.record.outcome) {
        m_recaller.start([path = run.path](Job& /*job*/) { return thinnedOut(readEvents(path)); },
                         [this, outcome = *run.record.outcome](const QList<Event>& events) {
                             replay(events);
                             Q_EMIT recalled(outcome);
                         });
    }
}

void TrainingState::replay(const QList<Event>& events) {
    for (const Event& event : events) {
        Q_EMIT trainingEvent(event);
    }
}

void TrainingState::train(const SubjectPointer& subject, const QString& runsFolder) {
    const Recipe recipe = makeRecipe(m_config, {.trainingCount = subject->counts().count(Split::Train)});
    enqueue(
        {.title = fill(tr("%1, %2, %3 epochs, rate %4"),
                       appliesTo("model", m_config.task) ? backboneOf(m_config).title
                                                         : QFileInfo(subject->source()).fileName(),
                       titleOf(presetChoices, m_config.preset), recipe.totalEpochs(), rateText(recipe.rate)),
         .work =
             [this, subject, runsFolder, config = m_config](Job& job, const EventSink& sink) {
                 const QString path = newRunPath(subject->source(), runsFolder);
                 try {
                     return trainModel(subject, config, path, job, sink);
                 } catch (const Cancelled&) {
                     if (m_isQuitting && !isRunFolder(path)) {
                         saveQueuedRun(*subject, config, path);
                     }
                     throw;
                 }
             },
         .save =
             [subject, runsFolder, config = m_config] {
                 saveQueuedRun(*subject, config, newRunPath(subject->source(), runsFolder));
             }});
}

void TrainingState::resume(const RunInfo& run, const QJsonObject& changes) {
    enqueue({.title = fill(tr("Resume %1"), run.name),
             .work = [path = run.path, changes](Job& job, const EventSink& sink) {
                 return resumeRun(path, job, sink, changes);
             }});
}

void TrainingState::follow(const QString& runPath) {
    enqueue({.title = fill(tr("Follow %1"), QFileInfo(runPath).fileName()),
             .activity = Activity::Following,
             .work = [runPath](Job& job, const EventSink& sink) { return followRun(runPath, job, sink); }});
}

void TrainingState::enqueue(Order order) {
    order.project = m_project;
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
    } else {
        Q_EMIT said(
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
        const bool isPlain = order.project == m_project || order.project.isEmpty();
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
                Q_EMIT refused(fill(tr("A queued run cannot be kept, so Pupil stays open. %1"), message));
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

void TrainingState::findRate(const SubjectPointer& subject) {
    begin({.project = m_project, .activity = Activity::FindingRate});
    Q_EMIT searchBegan();
    m_runner.start(
        [this, subject, config = m_config](BackgroundJob& job) {
            return searchForRate(subject, config, {}, job, relay(job, &TrainingState::searchEvent));
        },
        [this](const RateSearch& search) { Q_EMIT rateFound(search); });
}

void TrainingState::crossValidate(const Dataset& dataset, int folds) {
    begin({.project = m_project, .activity = Activity::CrossValidating});
    m_folds.remove(m_project);
    m_runner.start(
        [this, dataset, folds, config = m_config](BackgroundJob& job) {
            return pupil::crossValidate(dataset, config, folds, job, relay(job, &TrainingState::foldEvent));
        },
        [this](const CrossValidation& result) {
            m_folds[m_order.project] = result;
            Q_EMIT isOwn()
                ? crossValidated(result)
                : said(fill(tr("The cross-validation of \"%1\" has ended. Open that project before "
                               "you quit to see its figures."),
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
            m_hasStepped = m_hasStepped || std::holds_alternative<StepEvent>(event);
            m_events << event;
            if (isOwn()) {
                (this->*signal)(event);
            }
        });
    };
}

} // namespace pupil::ui
