#include "ui/app/state/project_state.h"

#include "core/api/project_settings.h"
#include "core/api/sample.h"
#include "core/base/file_names.h"
#include "core/dataset/sample.h"
#include "core/report/command_line.h"
#include "core/runs/run_folder.h"
#include "core/runs/train.h"
#include "core/task/image_task.h"
#include "core/task/registry.h"
#include "core/task/table_task.h"
#include "ui/app/state/recent_projects.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace pupil::ui {

ProjectState::ProjectState(Messenger& messenger, DataState& data, TableState& table)
    : m_messenger(messenger), m_data(data), m_table(table) {
    followTable();
    followData();
    for (const JobRunner* runner : {&m_continuer, &m_sampleDrawer}) {
        connect(runner, &JobRunner::failed, &messenger, &Messenger::refuse);
    }
}

void ProjectState::followData() {
    connect(&m_data, &DataState::opened, this, [this] {
        m_table.close();
        enter();
    });
    connect(&m_data, &DataState::closed, this, [this] {
        if (!isTabular()) {
            enter();
        }
    });
    connect(&m_data, &DataState::datasetChanged, this, [this] {
        updateOutline();
        Q_EMIT recipeChanged();
    });
    connect(&m_data, &DataState::viewChanged, this, [this] {
        const DataState::View& view = m_data.view();
        if (m_followsProposal && view.data.scan.annotations) {
            showSettings(withTask(m_settings, view.proposedTask));
        }
        if (updateOutline()) {
            Q_EMIT recipeChanged(); // as it does with the task, though the images stay
        }
        const QString place = view.file + m_data.folder();
        if (!place.isEmpty() && !isTabular() && std::exchange(m_remembered, place) != place) {
            Q_EMIT renamed();
            if (!m_isOnSample) {
                rememberProject(view.file, m_data.folder());
                Q_EMIT recentChanged();
            }
        }
    });
    connect(&m_data, &DataState::statusChanged, this, [this] {
        Q_EMIT readinessChanged();
        if (!m_data.isBusy() && std::exchange(m_awaitsSample, false) && m_isOnSample && isReady()) {
            Q_EMIT sampleReady();
        }
    });
}

void ProjectState::followTable() {
    connect(&m_table, &TableState::statusChanged, this, &ProjectState::readinessChanged);
    connect(&m_table, &TableState::opened, this, [this] {
        m_data.close();
        enter();
        rememberProject(m_remembered = m_table.path(), {});
        Q_EMIT recentChanged();
    });
    connect(&m_table, &TableState::changed, this, [this] {
        if (isTabular()) {
            setSettings(withTask(m_settings, m_table.view().choices.task));
        }
        updateOutline();
        Q_EMIT recipeChanged();
    });
}

bool ProjectState::updateOutline() {
    const TablePointer& rows = m_table.view().data;
    Job job;
    const DataOutline old = std::exchange(
        m_outline, rows ? taskNamed(rows->choices.task).outline(*tableData(rows), m_settings, job)
                        : m_data.view().outline);
    return old.facts != m_outline.facts || old.measure != m_outline.measure;
}

QString ProjectState::path() const {
    const QString& file = m_data.view().file;
    return QFileInfo(isTabular() || file.isEmpty() ? source() : file).canonicalFilePath();
}

QString ProjectState::source() const {
    return isTabular() ? m_table.path() : m_data.folder();
}

QString ProjectState::runsFolder() const {
    return isTabular() ? m_table.runsFolder() : m_data.view().runsFolder;
}

bool ProjectState::isReady() const {
    return isTabular() ? m_table.view().data && !m_table.isBusy() : m_data.isReady();
}

QString ProjectState::obstacle() const {
    return isTabular() ? m_table.view().obstacle : m_data.obstacle();
}

QStringList ProjectState::warnings() const {
    return isTabular() ? m_outline.readiness.warnings : m_data.warnings();
}

DataPointer ProjectState::trainingData() const {
    return isTabular() ? tableData(m_table.view().data) : imageData(m_data.dataset());
}

bool ProjectState::canLeave() {
    const bool isHeld = m_isRecording && hasData();
    if (isHeld) {
        m_messenger.refuseAndOffer(
            tr("A clip is being recorded for this project. End the clip on the Live page first."),
            Step::Live);
    }
    return !isHeld;
}

void ProjectState::open(const QString& path) {
    if (canLeave()) {
        m_awaitsSample = false;
        m_sampleDrawer.cancel();
        isTableFile(path) ? m_table.open(path) : m_data.open(path);
        m_messenger.goTo(Step::Data);
    }
}

void ProjectState::openTable(const QString& path) {
    m_table.open(path);
    m_messenger.goTo(Step::Data);
}

void ProjectState::close() {
    if (!canLeave()) {
        return;
    }
    m_awaitsSample = false;
    m_data.close();
    const bool hadTable = isTabular();
    m_table.close();
    if (hadTable) {
        enter();
    }
    m_messenger.goTo(Step::Data);
}

void ProjectState::trySample() {
    m_sampleDrawer.start(drawSample, [this](const QString& folder) {
        m_sampleFolder = folder;
        open(folder);
        m_awaitsSample = true;
    });
}

void ProjectState::enter() {
    m_choices.clear();
    m_continuer.cancel();
    m_settingsBeforeContinuing.reset();
    m_isOnSample =
        !isTabular() && !m_sampleFolder.isEmpty() && QFileInfo(source()) == QFileInfo(m_sampleFolder);
    Q_EMIT switching();
    loadSettings();
    Q_EMIT projectChanged();
}

void ProjectState::loadSettings() {
    const TableChoices& choices = m_table.view().choices;
    const QJsonObject& saved = isTabular() ? m_table.settings() : m_data.view().data.settings;
    Settings settings = m_isOnSample ? sampleSettings() : Settings();
    settings.machine = m_settings.machine; // only these outlast a project
    const quint32 seed = isTabular() ? choices.seed : m_data.rules().seed;
    try {
        settings = projectSettings(settings, settings.task, seed, m_isOnSample ? QJsonObject() : saved);
    } catch (const Error& error) {
        m_messenger.refuse(error.about(isTabular() ? runsFolder() : m_data.view().file).message());
        settings = projectSettings(settings, settings.task, seed, {});
    }
    if (isTabular()) {
        settings.task = choices.task;
    }
    m_followsProposal = !isTabular() && followsProposal(saved);
    showSettings(settings);
}

void ProjectState::saveSettings() {
    const Settings own =
        m_settings.training.continues ? m_settingsBeforeContinuing.value_or(m_settings) : m_settings;
    // The task is left open only until the scan is over.
    m_followsProposal =
        m_followsProposal && !m_data.view().data.scan.annotations && own.task == defaultTaskKey();
    if (isTabular()) {
        m_table.setSettings(savedSettings(own, true));
    } else if (!own.training.continues) {
        m_data.setSettings(savedSettings(own, !m_followsProposal));
    }
}

void ProjectState::showSettings(const Settings& settings) {
    if (std::exchange(m_settings, settings) != settings) {
        updateOutline();
        Q_EMIT settingsChanged();
        Q_EMIT recipeChanged();
    }
}

void ProjectState::setSettings(const Settings& settings) {
    if (settings != m_settings) {
        showSettings(settings);
        saveSettings();
    }
}

void ProjectState::edit(const std::function<void(Settings&)>& change) {
    Settings settings = m_settings;
    change(settings);
    setSettings(settings);
}

void ProjectState::setChoices(const QList<PlanChoice>& choices) {
    m_choices = choices;
    Q_EMIT recipeChanged();
}

Settings ProjectState::plannedSettings() const try {
    QJsonObject chosen;
    for (const PlanChoice& choice : m_choices) {
        if (QStringList{"resize", "augment"}.contains(choice.setting) &&
            !m_settings.added.contains(choice.setting)) {
            chosen[choice.setting] = choice.value;
        }
    }
    return chosen.isEmpty() ? m_settings : withJson(m_settings, chosen);
} catch (const Error&) {
    return m_settings; // a plan's file may have been edited
}

void ProjectState::chooseTask(const QString& key) {
    m_followsProposal = false;
    stopContinuing();
    showSettings(withTask(m_settings, key));
    saveSettings();
}

void ProjectState::setSplitSeed(quint32 seed) {
    saveSettings(); // or the training seed would follow when the project is next opened
    if (isTabular()) {
        m_table.edit([seed](TableChoices& choices) { choices.seed = seed; });
    } else {
        DatasetRules rules = m_data.rules();
        rules.seed = seed;
        m_data.setRules(rules);
    }
}

void ProjectState::continueFrom(const RunInfo& run) {
    m_continuer.start(
        [run, settings = m_settings](Job& /*job*/) {
            return continuing(withJson(settings, withoutMachineSettings(run.settings)), run.modelPath());
        },
        [this, name = run.name](const Settings& settings) {
            m_settingsBeforeContinuing = m_settingsBeforeContinuing.value_or(m_settings);
            m_continuedName = name;
            setSettings(settings);
            m_messenger.goTo(Step::Train);
        });
}

void ProjectState::stopContinuing() {
    setSettings(std::exchange(m_settingsBeforeContinuing, {}).value_or(m_settings));
}

void ProjectState::settle(const std::function<void()>& then) {
    saveSettings();
    if (!isTabular()) {
        m_data.settle([this, then] {
            if (!isTabular()) { // a table may have opened meanwhile
                then();
            }
        });
    } else if (isReady()) {
        then();
    }
}

void ProjectState::copyCommand() {
    settle([this] {
        const QString& file = m_data.view().file;
        QGuiApplication::clipboard()->setText(
            commandLineFor(trainingArguments(isTabular() || file.isEmpty() ? source() : file, *trainingData(),
                                             m_settings, newRunPath(source(), runsFolder()))));
        m_messenger.say(tr("The command that trains with these settings is on the clipboard."));
    });
}

} // namespace pupil::ui
