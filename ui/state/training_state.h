#pragma once

#include "core/insight/cross_validation.h"
#include "core/jobs/job_queue.h"
#include "core/records/catalogue.h"
#include "core/runs/train.h"

namespace pupil::ui {

/// The settings, and the run or rate search that is under way. Work belongs to the project that was open when
/// it was asked for, and its events and results are signalled only while that is open.
class TrainingState : public QObject {
    Q_OBJECT
public:
    enum class Activity { Idle, Training, FindingRate, Following, CrossValidating };

    TrainingState();

    [[nodiscard]] const TrainingConfig& config() const { return m_config; }
    void setConfig(const TrainingConfig& config);
    void edit(const std::function<void(TrainingConfig&)>& change);

    /// The canonical path of the open project's file, or else its folder or table. Empty if none is open.
    [[nodiscard]] const QString& project() const { return m_project; }
    /// Signals cleared(), and then all that this project's run under way and its folds have told so far.
    void switchProject(const QString& project);
    void renameProject(const QString& project); ///< The open one has a new file, and keeps its work.
    void recall(const RunInfo& run); ///< Signals a finished run's events, unless another has begun.

    // These wait in the queue if something is under way.
    void train(const SubjectPointer& subject, const QString& runsFolder);
    void resume(const RunInfo& run, const QJsonObject& changes);
    void follow(const QString& runPath);
    [[nodiscard]] QStringList queuedTitles() const;
    void unqueue(int position);
    void
    quit(); ///< Cancels all. A run that is still being set up gets its folder, so that it can be resumed.
    /// Empties the queue into run folders that can be resumed. Runs that cannot be written stay in it, and
    /// then `done` is not called.
    void saveQueue(const std::function<void()>& done);

    void findRate(const SubjectPointer& subject);
    void crossValidate(const Dataset& dataset, int folds);
    /// Keeps what has been learnt; before the first step there is nothing to keep, and it cancels.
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
    void configChanged();

    void cleared();
    void queueChanged();
    void trainingBegan(bool hasWaited);
    void trainingEvent(const pupil::Event& event);
    void trained(const pupil::TrainingResult& result, bool wasFollowed);
    void recalled(const pupil::RunRecord::Outcome& outcome);
    void foldEvent(const pupil::Event& event);
    void crossValidated(const pupil::CrossValidation& result);
    void searchBegan();
    void searchEvent(const pupil::Event& event);
    void rateFound(const pupil::RateSearch& search);
    void failed(const QString& message);

    // Of work whose project is not open, and of saving the queue.
    void trainedElsewhere(const pupil::TrainingResult& result, const QString& project);
    void said(const QString& outcome);
    void refused(const QString& message);

private:
    struct Order {
        QString title;
        QString project;
        Activity activity = Activity::Training;
        std::function<TrainingResult(Job&, const EventSink&)> work;
        std::function<void()> save; ///< Empty if its run has a folder already.

        [[nodiscard]] QString owner() const; ///< For people.
    };

    void enqueue(Order order);
    void startNext(bool hasWaited);
    void begin(const Order& order);
    void finish(const TrainingResult& result);
    void replay(const QList<Event>& events);
    [[nodiscard]] bool isOwn() const { return m_order.project == m_project; }

    [[nodiscard]] EventSink relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&));

    TrainingConfig m_config;
    QString m_project;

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
