#pragma once

#include "core/jobs/job_queue.h"
#include "core/runs/catalogue.h"
#include "core/runs/cross_validation.h"
#include "core/runs/train.h"
#include "ui/app/state/project_state.h"

namespace pupil::ui {

/// The run, rate search or cross-validation that is under way. Work belongs to the project that was open when
/// it was asked for, and its events and results are signalled only while that is open.
class TrainingState : public QObject {
    Q_OBJECT
public:
    enum class Activity { Idle, Training, FindingRate, Following, CrossValidating };

    TrainingState(Messenger& messenger, ProjectState& project);

    void recall(const RunInfo& run); ///< Signals a finished run's events, unless another has begun.

    // These wait in the queue if something is under way. The last two go to the Train step.
    void train();                             ///< On the open project, with its settings.
    void trainWith(const Settings& settings); ///< Which the project does not keep.
    void resume(const RunInfo& run, const QJsonObject& changes = {});
    void follow(const QString& runPath);
    [[nodiscard]] QStringList queuedTitles() const;
    void unqueue(int position);
    void
    quit(); ///< Cancels all. A run that is still being set up gets its folder, so that it can be resumed.
    /// Empties the queue into run folders that can be resumed. Runs that cannot be written stay in it, and
    /// then `done` is not called.
    void saveQueue(const std::function<void()>& done);

    void findRate();
    void crossValidate(int folds);
    /// Keeps what has been learnt; before the first trial or step there is nothing to keep, and it cancels.
    void stop();

    [[nodiscard]] Activity activity() const {
        return m_runner.isRunning() ? m_order.activity : Activity::Idle;
    }
    /// The name of the project whose work is under way, if that is not the open one.
    [[nodiscard]] QString otherProject() const;
    [[nodiscard]] JobRunner& runner() { return m_runner; }
    [[nodiscard]] JobRunner& estimator() { return m_estimator; } ///< Gives way to a run or a search.
    [[nodiscard]] JobRunner& timer() { return m_timer; }         ///< Of the backbones. It gives way too.
    /// Whether a run of this project has been under way or queued since it was opened.
    [[nodiscard]] bool hasBegun() const { return m_hasBegun; }

Q_SIGNALS:
    /// Another project is open. All that its run under way and its folds have told so far is signalled next.
    void cleared();
    void queueChanged();
    void embeddingsCached(); ///< Which makes a run quicker than it was estimated to be.
    void trainingBegan(bool hasWaited);
    void trainingEvent(const pupil::Event& event);
    void trained(const pupil::TrainingResult& result, bool wasFollowed);
    void recalled(const pupil::RunRecord::Outcome& outcome);
    void choicesKnown(const QList<pupil::PlanChoice>& choices); ///< Of the run that was trained or recalled.
    void foldEvent(const pupil::Event& event);
    void crossValidated(const pupil::CrossValidation& result);
    void searchBegan();
    void searchEvent(const pupil::Event& event);
    void rateFound(const pupil::RateSearch& search);
    void failed(const QString& message, pupil::Error::Kind kind);

    void trainedElsewhere(const pupil::TrainingResult& result, const QString& project);

private:
    struct Order {
        QString title;
        QString project;
        Activity activity = Activity::Training;
        std::function<TrainingResult(Job&, const EventSink&)> work;
        std::function<void()> save; ///< Empty if its run has a folder already.

        [[nodiscard]] QString owner() const; ///< For people.
    };

    void switchProject();
    void renameProject();
    void enqueueRun(const Settings& settings);
    void enqueue(Order order);
    void startNext(bool hasWaited);
    void begin(const Order& order);
    void finish(const TrainingResult& result);
    void replay(const QList<Event>& events);
    [[nodiscard]] bool isOwn() const { return m_order.project == m_path; }

    [[nodiscard]] EventSink relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&));

    Messenger& m_messenger;
    ProjectState& m_project;
    QString m_path; ///< Of the open project.

    Order m_order;         ///< The latest that has begun, without its work.
    QList<Event> m_events; ///< Its own.
    bool m_hasStepped = false;
    bool m_hasBegun = false;
    std::atomic<bool> m_isQuitting = false;
    QList<Order> m_queue;
    QHash<QString, CrossValidation> m_folds; ///< The latest of each project.

    JobQueue m_saver;
    JobRunner m_recaller{this};
    JobRunner m_estimator;
    JobRunner m_timer;
    JobRunner m_runner;
};

} // namespace pupil::ui
