// What a project has of its own in the window: its settings, its model and its charts.

#include "ui/state/workbench.h"

#include <QScopedValueRollback>

namespace pupil::ui {
namespace {

ModelState::Entry entryOf(const TrainingResult& result) {
    return {.model = result.model,
            .path = result.saveError ? QString() : result.modelPath,
            .fingerprint = result.fingerprint};
}

} // namespace

QString Workbench::projectPath() const {
    const QString& file = data.view().file;
    const QString& images = file.isEmpty() ? data.folder() : file;
    return QFileInfo(table.isOpen() ? table.path() : images).canonicalFilePath();
}

bool Workbench::canLeaveProject() {
    const bool isRecording = live.isRecording() && hasData();
    if (isRecording) {
        Q_EMIT data.refused(
            tr("A clip is being recorded for this project. End the clip on the Live page first."));
    }
    return !isRecording;
}

void Workbench::enterProject() {
    const QString left = training.project();
    // A model that was opened by itself is no project's, and the user may be opening data to try it on.
    const bool keepsModel =
        left.isEmpty() && hasData() &&
        (model.task() ? (model.tableModel() != nullptr) == table.isOpen() : model.opener().isRunning());
    if (const auto& entry = model.entry(); entry && model.isUnsaved() && !keepsModel) {
        m_unsaved.insert(left, *entry);
    }
    if (!keepsModel) {
        model.use({});
    }
    m_continuer.cancel();
    m_configBeforeContinuing.reset();
    m_isOnSample =
        !table.isOpen() && !m_sampleFolder.isEmpty() && QFileInfo(data.folder()) == QFileInfo(m_sampleFolder);
    training.switchProject(projectPath());
    loadSettings();
    Q_EMIT projectChanged();
    if (const auto unsaved = m_unsaved.constFind(training.project()); unsaved != m_unsaved.cend()) {
        model.use(*unsaved);
        m_unsaved.erase(unsaved);
    }
    runs.reload([this] { reopenLastRun(); });
}

void Workbench::loadSettings() {
    // Only the machine's settings outlast a project.
    const TrainingConfig defaults = isOnSample() ? sampleConfig() : TrainingConfig();
    TrainingConfig config = withJson(training.config(), withoutMachineSettings(toJson(defaults)));
    // For settings that name no seed, as older projects' do not, the split's is the training's too.
    config.seed = table.isOpen() ? table.view().choices.seed : data.rules().seed;
    if (isOnSample()) {
        assistant.stop(); // it would need the network
    } else {
        try {
            config = withJson(config, table.isOpen() ? table.settings() : data.view().data.settings);
        } catch (const Error& error) {
            Q_EMIT data.refused(
                error.about(table.isOpen() ? table.runsFolder() : data.view().file).message());
        }
    }
    if (table.isOpen()) {
        config.task = table.view().choices.task.value_or(TaskKind::Table);
    }
    m_followsProposal = !table.isOpen() && !data.view().data.settings.contains("task");
    const QScopedValueRollback loading(m_isLoadingSettings, true);
    training.setConfig(config);
}

void Workbench::followProposal() {
    if (m_followsProposal && data.view().data.scan.annotations) {
        const QScopedValueRollback loading(m_isLoadingSettings, true);
        training.setConfig(
            withTask(training.config(), data.view().layout.trainedTask().value_or(TaskKind::Images)));
    }
}

void Workbench::chooseTask(TaskKind task) {
    m_followsProposal = false;
    stopContinuing();
    training.setConfig(withTask(training.config(), task));
    saveSettings();
}

void Workbench::saveSettings() {
    const TrainingConfig& shown = training.config();
    const TrainingConfig own = shown.continues ? m_configBeforeContinuing.value_or(shown) : shown;
    QJsonObject settings = withoutMachineSettings(toJson(own));
    m_followsProposal =
        m_followsProposal && !data.view().data.scan.annotations && own.task == TaskKind::Images;
    if (m_followsProposal) { // the scan is not over
        settings.remove("task");
    }
    if (table.isOpen()) {
        table.setSettings(settings);
    } else if (!own.continues) {
        data.setSettings(settings);
    }
}

void Workbench::setSplitSeed(quint32 seed) {
    saveSettings(); // or the training seed would follow when the project is next opened
    if (table.isOpen()) {
        table.edit([seed](TableChoices& choices) { choices.seed = seed; });
    } else {
        DatasetRules rules = data.rules();
        rules.seed = seed;
        data.setRules(rules);
    }
}

void Workbench::reopenLastRun() {
    const auto last = std::ranges::find(runs.runs(), RunState::Finished, &RunInfo::state);
    if (hasData() && last != runs.runs().end() && !model.task() && !model.opener().isRunning()) {
        model.open(last->modelPath());
        training.recall(*last);
    }
}

void Workbench::keepIfUnsaved(const TrainingResult& result, const QString& project) {
    if (result.saveError) {
        m_unsaved.insert(project, entryOf(result));
    }
    if (result.saveError && project != training.project()) {
        Q_EMIT data.refused(result.saveError->message() + u' ' +
                            fill(tr("Open \"%1\" again before you quit, and use File > Save model as."),
                                 QFileInfo(project).fileName()));
    }
}

void Workbench::takeResult(const TrainingResult& result, bool wasFollowed) {
    keepIfUnsaved(result, training.project());
    m_gate.pass([this, result, project = training.project()] {
        if (project == training.project()) {
            m_unsaved.remove(project);
            model.use(entryOf(result));
            review.takeOutputs(result.findings.outputs);
        }
    });
    if (assistant.embedder().isRunning()) { // the run may have cached what it was about to do
        assistant.stop();
        assistant.start();
    }
    if (!result.saveError && !wasFollowed && !table.isOpen()) {
        data.recordRun({.model = result.modelPath,
                        .finished = QDateTime::currentDateTime(),
                        .accuracy = result.outcome.metrics.accuracyOrZero()});
    }
}

void Workbench::continueFrom(const RunInfo& run) {
    m_continuer.start(
        [run, config = training.config()](Job& /*job*/) {
            return continuing(withJson(config, withoutMachineSettings(run.settings)), run.modelPath());
        },
        [this, name = run.name](const TrainingConfig& config) {
            m_configBeforeContinuing = m_configBeforeContinuing.value_or(training.config());
            m_continuedName = name;
            training.setConfig(config);
            Q_EMIT pageWanted(Page::Train);
        });
}

void Workbench::stopContinuing() {
    training.setConfig(std::exchange(m_configBeforeContinuing, {}).value_or(training.config()));
}

} // namespace pupil::ui
