#include "ui/state/workbench.h"

#include "core/dataset/sample.h"
#include "core/labels/label_export.h"
#include "ui/state/recent_projects.h"

#include <QDir>
#include <QScopedValueRollback>

namespace pupil::ui {

Workbench::Workbench() {
    connect(&data, &DataState::opened, this, &Workbench::loadSettings);
    connect(&data, &DataState::datasetChanged, this, &Workbench::recipeChanged);
    connect(&data, &DataState::edited, this,
            [this] { training.edit([this](TrainingConfig& config) { config.seed = data.rules().seed; }); });
    connect(&data, &DataState::viewChanged, this, [this] {
        const QString place = data.view().file + data.folder();
        if (!isOnSample() && std::exchange(m_remembered, place) != place) {
            rememberProject(data.view().file, data.folder());
            Q_EMIT recentChanged();
        }
    });
    connect(&training, &TrainingState::configChanged, this, [this] {
        assistant.config.device = training.config().device;
        if (!m_isLoadingSettings) {
            saveSettings();
        }
        Q_EMIT recipeChanged();
    });
    connect(&training, &TrainingState::trained, this, [this](const TrainingResult& result) {
        model.use(result.classifier, result.saveError ? QString() : result.modelPath);
        if (assistant.embedder().isRunning()) { // the run may have cached what it was about to do
            assistant.stop();
            assistant.start();
        }
        if (!result.saveError) {
            data.recordRun(m_trainedProject, {.model = result.modelPath,
                                              .finished = QDateTime::currentDateTime(),
                                              .accuracy = result.evaluation.accuracy()});
        }
    });
    // Training gets the whole machine, and so does timing it.
    const auto giveWay = [this] {
        const bool wanted = training.runner().isRunning() || training.estimator().isRunning();
        if (JobRunner& embedder = assistant.embedder();
            embedder.isRunning() && embedder.isPaused() != wanted) {
            embedder.setPaused(wanted);
        }
    };
    connect(&training.estimator(), &JobRunner::stateChanged, this, giveWay);
    connect(&training.runner(), &JobRunner::stateChanged, this, giveWay);
    connect(&assistant.embedder(), &JobRunner::stateChanged, this, giveWay);
    connect(&data, &DataState::statusChanged, this, [this] {
        if (!data.isBusy() && std::exchange(m_trainsWhenReady, false) && isOnSample() && data.isReady()) {
            train();
            Q_EMIT pageWanted(Page::Train);
        }
    });
    connect(&exporter, &JobRunner::failed, &data, &DataState::refused);
    connect(&sampleDrawer, &JobRunner::failed, &data, &DataState::refused);
}

void Workbench::open(const QString& path) {
    m_trainsWhenReady = false;
    sampleDrawer.cancel();
    data.open(path);
    Q_EMIT pageWanted(Page::Data);
}

void Workbench::openModel(const QString& path) {
    model.open(path);
    Q_EMIT pageWanted(Page::Predict);
}

void Workbench::trySample() {
    sampleDrawer.start(drawSample, [this](const QString& folder) {
        m_sampleFolder = folder;
        open(folder);
        m_trainsWhenReady = true;
    });
}

void Workbench::train() {
    saveSettings();
    data.settle([this] {
        if (!training.runner().isRunning()) {
            m_trainedProject = data.view().serial;
            training.train(data.dataset(), data.view().runsFolder);
        }
    });
}

void Workbench::exportTable(const QString& path) {
    exporter.start(
        [dataset = data.dataset(), path](Job& job) { return pupil::exportTable(dataset, path, job); },
        [this, path](int rows) {
            Q_EMIT data.said(fill(tr("Rows written to %1: %2."), QDir::toNativeSeparators(path), rows));
        });
}

void Workbench::exportFolders(const QString& folder) {
    exporter.start(
        [dataset = data.dataset(), folder](Job& job) { return pupil::exportFolders(dataset, folder, job); },
        [this, folder](int copies) {
            Q_EMIT data.said(
                fill(tr("Pictures copied to %1: %2."), QDir::toNativeSeparators(folder), copies));
        });
}

void Workbench::loadSettings() {
    // The sample trains from scratch on tiny pictures, which would be a poor start for the user's own.
    TrainingConfig config = std::exchange(m_configBeforeSample, {}).value_or(training.config());
    if (!m_sampleFolder.isEmpty() && QFileInfo(data.folder()) == QFileInfo(m_sampleFolder)) {
        m_configBeforeSample = std::exchange(config, sampleConfig());
        assistant.stop(); // it would need the network
    } else {
        try {
            // Settings that name no preset must not take on that of the project before.
            const QJsonObject& saved = data.view().data.settings;
            config = withJson(saved.isEmpty() ? config : withPreset(config, TrainingConfig().preset), saved);
        } catch (const Error& error) {
            Q_EMIT data.refused(error.about(data.view().file).message());
        }
    }
    config.seed = data.rules().seed;
    const QScopedValueRollback loading(m_isLoadingSettings, true);
    training.setConfig(config);
}

void Workbench::saveSettings() {
    DatasetRules rules = data.rules();
    rules.seed = training.config().seed;
    data.setRules(rules);
    // The seed is one of the rules, and the others belong to this machine.
    QJsonObject settings = toJson(training.config());
    for (const char* key : {"seed", "device", "precision", "threads", "loader_threads", "cache_mb"}) {
        settings.remove(QLatin1StringView(key));
    }
    data.setSettings(settings);
}

} // namespace pupil::ui
