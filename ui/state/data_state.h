#pragma once

#include "core/dataset/readiness.h"
#include "core/jobs/job_runner.h"
#include "core/training/recipe.h"

namespace pupil::ui {

/// The open folder: its scan, the user's rules and the dataset that they give.
class DataState : public QObject {
    Q_OBJECT
public:
    DataState();

    void open(const QString& folder);
    void setRules(const DatasetRules& rules);

    [[nodiscard]] const QString& folder() const { return m_folder; } ///< Empty until one is opened.
    [[nodiscard]] const DatasetRules& rules() const { return m_rules; }
    [[nodiscard]] const Dataset& dataset() const {
        return m_labelled.dataset;
    } ///< From the last rules that worked.
    [[nodiscard]] const DataFacts& facts() const { return m_labelled.facts; }
    [[nodiscard]] const QString& ruleProblem() const { return m_ruleProblem; }
    [[nodiscard]] bool isBusy() const { return m_scanner.isRunning() || m_labeller.isRunning(); }
    [[nodiscard]] QString obstacle() const; ///< Why the data cannot be trained on, once it is scanned.
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] bool isReady() const { return !m_folder.isEmpty() && !isBusy() && obstacle().isEmpty(); }
    [[nodiscard]] JobRunner& scanner() { return m_scanner; }

Q_SIGNALS:
    void opened();
    void datasetChanged();
    void statusChanged();

private:
    struct Labelled {
        Dataset dataset;
        Readiness readiness;
        DataFacts facts;
    };
    void relabel();

    QString m_folder;
    Scan m_scan;
    DatasetRules m_rules;
    Labelled m_labelled;
    QString m_scanProblem;
    QString m_ruleProblem;
    JobRunner m_scanner;
    JobRunner m_labeller;
};

} // namespace pupil::ui
