#pragma once

#include "core/insight/cross_validation.h"
#include "core/jobs/job_runner.h"
#include "core/records/catalogue.h"
#include "core/runs/train.h"

namespace pupil::ui {

/// The settings, and the run or rate search that is under way.
class TrainingState : public QObject {
    Q_OBJECT
public:
    enum class Activity { Idle, Training, FindingRate, Following, CrossValidating };

    TrainingState();

    [[nodiscard]] const TrainingConfig& config() const { return m_config; }
    void setConfig(const TrainingConfig& config);
    void edit(const std::function<void(TrainingConfig&)>& change);

    // These wait in the queue if something is under way. `project` comes back with the result.
    void train(const SubjectPointer& subject, const QString& runsFolder, int project);
    void resume(const RunInfo& run, int project, const QJsonObject& changes);
    void follow(const QString& runPath); ///< Its result belongs to no project.
    [[nodiscard]] QStringList queuedTitles() const;
    void unqueue(int position);
    void cancelAll();

    void findRate(const SubjectPointer& subject);
    void crossValidate(const Dataset& dataset, int folds);
    /// Keeps what has been learnt; before the first step there is nothing to keep, and it cancels.
    void stop();

    [[nodiscard]] Activity activity() const { return m_runner.isRunning() ? m_activity : Activity::Idle; }
    [[nodiscard]] JobRunner& runner() { return m_runner; }
    [[nodiscard]] JobRunner& estimator() { return m_estimator; } ///< Gives way to a run or a search.
    [[nodiscard]] JobRunner& timer() { return m_timer; }         ///< Of the backbones. It gives way too.
    [[nodiscard]] bool hasBegun() const { return m_hasBegun; }   ///< Any run, since the window opened.

Q_SIGNALS:
    void configChanged();

    void queueChanged();
    void trainingBegan(bool hasWaited);
    void trainingEvent(const pupil::Event& event);
    void trained(const pupil::TrainingResult& result, int project);
    void foldEvent(const pupil::Event& event);
    void crossValidated(const pupil::CrossValidation& result);
    void searchBegan();
    void searchEvent(const pupil::Event& event);
    void rateFound(const pupil::RateSearch& search);

private:
    struct Order {
        QString title;
        int project = 0;
        Activity activity = Activity::Training;
        std::function<TrainingResult(Job&, const EventSink&)> work;
    };

    void enqueue(const Order& order);
    void startNext(bool hasWaited);

    [[nodiscard]] EventSink relay(BackgroundJob& job, void (TrainingState::*signal)(const Event&));

    TrainingConfig m_config;

    Activity m_activity = Activity::Idle;
    bool m_hasStepped = false;
    bool m_hasBegun = false;
    QList<Order> m_queue;

    JobRunner m_estimator;
    JobRunner m_timer;
    JobRunner m_runner;
};

} // namespace pupil::ui
