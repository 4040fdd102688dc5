#pragma once

#include "core/embeddings/embedding.h"
#include "core/quality/health.h"
#include "core/quality/learning.h"
#include "core/quality/suggestions.h"
#include "ui/app/state/data_state.h"

namespace pupil::ui {

/// The open project's embeddings and what follows from them, kept up to date in the background.
class AssistantState : public QObject {
    Q_OBJECT
public:
    explicit AssistantState(DataState& data);

    EmbeddingConfig config; ///< Set it before a project is opened.

    void start();
    void stop();
    void setModel(const QString& key);        ///< For this project and later ones.
    static void setAutomatic(bool automatic); ///< Whether it starts when a project opens.
    [[nodiscard]] static bool isAutomatic();
    /// The health check runs only while somebody wants it.
    void setHealthWanted(const QObject* who, bool wanted);
    void regroup();
    void
    setLearns(bool learns); ///< Whether a probe is judged on the labels, which not every task has use for.

    [[nodiscard]] bool isStopped() const { return m_stopped; }
    [[nodiscard]] const QString& problem() const { return m_problem; }
    [[nodiscard]] qsizetype unembedded() const { return m_unembedded; } ///< Images that have no features yet.
    [[nodiscard]] const Features& features() const { return m_features; }
    [[nodiscard]] const Suggestions& suggestions() const { return m_suggestions; }
    [[nodiscard]] const Learning& learning() const { return m_learning; }
    [[nodiscard]] const QList<Ids>& groups() const { return m_groups; }
    [[nodiscard]] const Health& health() const { return m_health; }
    [[nodiscard]] bool isHealthCurrent() const { return m_healthIsCurrent; } ///< With the latest edit.
    [[nodiscard]] JobRunner& embedder() { return m_embedder; }
    [[nodiscard]] JobRunner& scorer() { return m_scorer; } ///< It takes a closer look at the labels.
    [[nodiscard]] JobRunner& checker() { return m_checker; }

Q_SIGNALS:
    void statusChanged();
    void suggestionsChanged();
    void learningChanged();
    void groupsChanged();
    void healthChanged();

private:
    void forget();
    void embed();
    void use(const Features& features);
    void refit();
    void learn();
    void setLearning(const Learning& learning);
    void check();
    void score();

    DataState& m_data;
    Exposure m_exposure; ///< That the features were made with.
    Features m_features;
    Suggestions m_suggestions;
    Learning m_learning;
    QList<Ids> m_groups;
    Health m_health;
    LabelScores m_scores;
    std::shared_ptr<const Neighbours> m_neighbours; ///< In m_features, once they have been needed.
    QSet<const QObject*> m_healthWanters;
    QString m_problem;
    qsizetype m_unembedded = 0;
    bool m_stopped = true;
    bool m_learns = true;
    bool m_hasNews = false; ///< The images may have changed since the embedder last started.
    bool m_healthIsCurrent = false;
    bool m_needsCheck = false;
    JobRunner m_embedder{this};
    JobRunner m_suggester{this};
    JobRunner m_learner{this};
    JobRunner m_grouper{this};
    JobRunner m_scorer{this};
    JobRunner m_checker{this};
};

} // namespace pupil::ui
