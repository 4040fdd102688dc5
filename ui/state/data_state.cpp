#include "ui/state/data_state.h"

#include "core/tasks/images/train.h"

#include <QDir>

namespace pupil::ui {

DataState::DataState() {
    connect(&m_scanner, &JobRunner::failed, this,
            [this](const QString& message) { m_scanProblem = message; });
    connect(&m_labeller, &JobRunner::failed, this,
            [this](const QString& message) { m_ruleProblem = message; });
    connect(&m_scanner, &JobRunner::stateChanged, this, &DataState::statusChanged);
    connect(&m_labeller, &JobRunner::stateChanged, this, &DataState::statusChanged);
}

void DataState::open(const QString& folder) {
    const QString absolute = QDir(folder).absolutePath();
    if (absolute != m_folder) {
        m_rules = {.seed = m_rules.seed};
    }
    m_folder = absolute;
    m_scan = {};
    m_labelled = {};
    m_scanProblem.clear();
    m_ruleProblem.clear();
    const auto take = [this](const Scan& scan) {
        m_scan = scan;
        relabel();
    };
    m_scanner.start(
        [absolute, take](BackgroundJob& job) {
            return scanFolder(absolute, job,
                              [&](const Scan& partial) { job.deliver([take, partial] { take(partial); }); });
        },
        take);
    m_labeller.cancel();
    Q_EMIT opened();
    Q_EMIT datasetChanged();
}

void DataState::setRules(const DatasetRules& rules) {
    if (rules != m_rules) {
        m_rules = rules;
        relabel();
    }
}

void DataState::relabel() {
    m_labeller.start(
        [scan = m_scan, rules = m_rules](Job& job) {
            const Dataset dataset = makeDataset(scan, rules, job);
            return Labelled{
                .dataset = dataset, .readiness = checkReadiness(dataset), .facts = factsOf(dataset)};
        },
        [this](const Labelled& labelled) {
            m_labelled = labelled;
            m_ruleProblem.clear();
            Q_EMIT datasetChanged();
        });
}

QString DataState::obstacle() const {
    if (!m_scanProblem.isEmpty()) {
        return m_scanProblem;
    }
    if (!m_ruleProblem.isEmpty()) {
        return m_ruleProblem;
    }
    const auto& found = m_labelled.readiness.obstacle;
    return found && !m_scanner.isRunning() ? found->reason() : QString();
}

QStringList DataState::warnings() const {
    if (m_scanner.isRunning() || m_scan.root.isEmpty()) {
        return {};
    }
    QStringList warnings = m_labelled.readiness.warnings;
    if (!m_scan.complete) {
        warnings.prepend(tr("The scan was stopped, so some pictures are missing. Press F5 to scan again."));
    }
    return warnings;
}

} // namespace pupil::ui
