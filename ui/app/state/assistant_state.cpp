#include "ui/app/state/assistant_state.h"

#include "core/api/device_work.h"
#include "core/search/label_scores.h"

#include <QSettings>

namespace pupil::ui {
namespace {

constexpr const char* automaticKey = "assistantStartsByItself";

constexpr const char* modelKey = "assistantModel";

} // namespace

AssistantState::AssistantState(DataState& data) : m_data(data) {
    config.model = QSettings().value(modelKey, config.model).toString();
    connect(&data, &DataState::closed, this, &AssistantState::forget);
    for (const JobRunner* runner :
         {&m_embedder, &m_suggester, &m_learner, &m_grouper, &m_scorer, &m_checker}) {
        connect(runner, &JobRunner::failed, this, [this](const QString& message) {
            m_problem = message;
            stop();
        });
    }
    connect(&m_embedder, &JobRunner::stateChanged, this, &AssistantState::embed);
    connect(&data, &DataState::statusChanged, this, &AssistantState::embed);
    connect(&data, &DataState::opened, this, &AssistantState::forget);
    connect(&data, &DataState::datasetChanged, this, [this] {
        if (const Exposure& exposure = m_data.dataset().exposure;
            std::exchange(m_exposure, exposure) != exposure) {
            const bool wasStopped = m_stopped;
            forget();
            m_stopped = wasStopped;
        }
        m_hasNews = true;
        m_healthIsCurrent = false;
        refit();
    });
}

void AssistantState::start() {
    m_stopped = false;
    m_hasNews = true;
    m_problem.clear();
    embed();
}

void AssistantState::stop() {
    m_stopped = true;
    m_embedder.cancel();
    m_scorer.cancel();
    Q_EMIT statusChanged();
}

void AssistantState::setModel(const QString& key) {
    if (std::exchange(config.model, key) != key) {
        QSettings().setValue(modelKey, key);
        forget();
        refit();
        start();
    }
}

void AssistantState::setAutomatic(bool automatic) {
    QSettings().setValue(automaticKey, automatic);
}

bool AssistantState::isAutomatic() {
    return QSettings().value(automaticKey, true).toBool();
}

void AssistantState::setHealthWanted(const QObject* who, bool wanted) {
    m_healthWanters.remove(who);
    if (wanted) {
        m_healthWanters << who;
    }
    check();
}

void AssistantState::regroup() {
    m_grouper.start([dataset = m_data.dataset(),
                     features = m_features](Job& job) { return lookAlikeGroups(dataset, features, job); },
                    [this](const QList<Ids>& groups) {
                        m_groups = groups;
                        Q_EMIT groupsChanged();
                    });
}

void AssistantState::forget() {
    m_hasNews = false;
    for (JobRunner* runner : {&m_embedder, &m_suggester, &m_learner, &m_grouper, &m_scorer, &m_checker}) {
        runner->cancel();
    }
    m_features = {};
    m_neighbours.reset();
    m_suggestions = {};
    m_groups = {};
    m_health = {};
    m_scores = {};
    m_problem.clear();
    m_stopped = !isAutomatic();
    setLearning({});
    Q_EMIT suggestionsChanged();
    Q_EMIT groupsChanged();
    Q_EMIT healthChanged();
}

void AssistantState::embed() {
    if (!m_stopped && !m_embedder.isRunning() && !m_data.isBusy() && std::exchange(m_hasNews, false) &&
        m_unembedded > 0) {
        m_embedder.start(
            [this, dataset = m_data.dataset(), backbone = config, known = m_features](BackgroundJob& job) {
                return device_work::embed(dataset, backbone, job, known, [&](const Features& soFar) {
                    job.deliver([this, soFar] { use(soFar); });
                });
            },
            [this](const Features& features) {
                use(features);
                regroup();
            });
    }
    Q_EMIT statusChanged();
}

void AssistantState::use(const Features& features) {
    m_features = features;
    m_neighbours.reset();
    refit();
}

void AssistantState::refit() {
    m_unembedded = std::ranges::count_if(m_data.dataset().items, [this](const Item& item) {
        return item.isAtHand() && m_features.rowOf(item) < 0;
    });
    m_learner.cancel();
    m_suggester.start([dataset = m_data.dataset(),
                       features = m_features](Job& job) { return suggest(dataset, features, job); },
                      [this](const Suggestions& suggestions) {
                          m_suggestions = suggestions;
                          learn();
                          Q_EMIT suggestionsChanged();
                      });
    m_needsCheck = true;
    m_checker.cancel();
    check();
    Q_EMIT statusChanged();
}

void AssistantState::setLearns(bool learns) {
    if (std::exchange(m_learns, learns) != learns) {
        learn();
    }
}

void AssistantState::learn() {
    if (!m_learns || m_features.rows.isEmpty()) {
        m_learner.cancel();
        setLearning({});
        return;
    }
    m_learner.start(
        [this, dataset = m_data.dataset(), features = m_features](BackgroundJob& job) {
            return pupil::learn(dataset, features, job, [&](const Learning& early) {
                job.deliver([this, soFar = early]() mutable {
                    soFar.outlook = m_learning.outlook; // so that the advice does not flicker
                    soFar.accuracyFromHalf = m_learning.accuracyFromHalf;
                    setLearning(soFar);
                });
            });
        },
        [this](const Learning& learning) { setLearning(learning); });
}

void AssistantState::setLearning(const Learning& learning) {
    m_learning = learning;
    Q_EMIT learningChanged();
}

void AssistantState::score() {
    const Dataset& dataset = m_data.dataset();
    if (m_healthWanters.isEmpty()) {
        m_scorer.cancel(); // the cache keeps what it has seen
    } else if (!m_stopped && m_unembedded == 0 && !m_scorer.isRunning() &&
               isWorthSearching(dataset, config) && !m_scores.covers(dataset)) {
        m_scorer.start([dataset](Job& job) { return searchedLabelScores(dataset, "cpu", job); },
                       [this](const LabelScores& scores) {
                           m_scores = scores;
                           m_needsCheck = true;
                           check();
                       });
    }
}

void AssistantState::check() {
    score();
    if (m_healthWanters.isEmpty() || !std::exchange(m_needsCheck, false)) {
        return;
    }
    m_checker.start(
        [this, dataset = m_data.dataset(), features = m_features, scores = m_scores,
         known = m_neighbours](BackgroundJob& job) {
            const auto neighbours =
                known ? known : std::make_shared<const Neighbours>(neighboursIn(features, job));
            job.deliver([this, neighbours] { m_neighbours = neighbours; });
            return checkHealth(dataset, features, *neighbours, job, scores);
        },
        [this](const Health& health) {
            m_health = health;
            m_healthIsCurrent = true;
            Q_EMIT healthChanged();
        });
}

} // namespace pupil::ui
